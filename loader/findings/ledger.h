/* SPDX-License-Identifier: GPL-2.0 */
/* The findings of a live run: each is written once, and its repeats are counted. */
#ifndef RDMALIFE_FINDINGS_LEDGER_H
#define RDMALIFE_FINDINGS_LEDGER_H

#include "findings/output.h"
#include "lifetime.h"
#include "symbols/source.h"

#define MAX_FINDINGS 16384

struct ledger {
	struct output *output;
	const json_object *suppressions;
	struct debug_data *debug;
	struct ledger_entry *entries;
	size_t nr_entries;
	int64_t findings, suppressed, dropped;
	int64_t by_rule[NR_RULES];
};

void ledger_destroy(struct ledger *ledger);
/*
 * Takes over the finding. One whose key is known is a repeat; 0 is like no other. Returns the id
 * under which it was written, or 0 if it was not.
 */
int64_t ledger_add(struct ledger *ledger, json_object *finding, __u64 key);
/* Counts a repeat if the key is known. */
bool ledger_repeat(struct ledger *ledger, __u64 key);
/* The findings that happened more than once, with the repeats in BPF's map of them. */
json_object *ledger_repeats(const struct ledger *ledger, int repeats_fd);

#endif
