/* SPDX-License-Identifier: GPL-2.0 */
/* Turns BPF's messages into records, the one form that is both stored and rendered. */
#ifndef RDMALIFE_FINDINGS_DESCRIBE_H
#define RDMALIFE_FINDINGS_DESCRIBE_H

#include "channel.h"
#include "symbols/stacks.h"

struct describer {
	const struct stacks *stacks;
	int64_t clock_offset; /* BPF's clock less the kernel log's */
};

json_object *describe_event(const struct describer *describer, const struct event_message *event);
json_object *describe_finding(const struct describer *describer,
			      const struct finding_message *finding);
/* A finding that the loader makes itself, about a live object. "access" is taken over. */
json_object *describe_own_finding(const struct describer *describer, enum rule rule,
				  const struct event_message *event, const struct record *record,
				  json_object *access);
json_object *describe_owner(const struct stacks *stacks, enum kind kind,
			    const struct record *record);
/* The CM events among the record's last steps, oldest first. */
json_object *describe_cm_events(const struct record *record, int64_t clock_offset);

#endif
