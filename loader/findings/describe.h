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

#endif
