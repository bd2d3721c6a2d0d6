// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <bpf/bpf.h>

#include "findings/ledger.h"
#include "findings/names.h"
#include "findings/suppress.h"
#include "util/diag.h"

struct ledger_entry {
	__u64 key;
	int64_t count;
	json_object *title; /* NULL if it is suppressed */
};

void ledger_destroy(struct ledger *ledger)
{
	for (size_t i = 0; i < ledger->nr_entries; i++)
		json_object_put(ledger->entries[i].title);
	free(ledger->entries);
}

bool ledger_repeat(struct ledger *ledger, __u64 key)
{
	for (size_t i = 0; key && i < ledger->nr_entries; i++) {
		if (ledger->entries[i].key == key) {
			ledger->entries[i].count++;
			return true;
		}
	}
	return false;
}

static json_object *write_finding(struct ledger *ledger, json_object *finding)
{
	json_object *title = new_object();

	set_int(finding, "id", ++ledger->findings);
	for (int rule = 0; rule < NR_RULES; rule++)
		ledger->by_rule[rule] += text_is(finding, "rule", rule_name(rule));
	share(title, finding, "id");
	share(title, finding, "rule");
	share(title, get(finding, "at"), "function");

	note_builds(finding);
	add_source_lines(ledger->debug, finding);
	debug_data_forget(ledger->debug);
	output_record(ledger->output, json_object_get(finding));
	return title;
}

int64_t ledger_add(struct ledger *ledger, json_object *finding, __u64 key)
{
	json_object *title = NULL;

	if (ledger_repeat(ledger, key))
		goto out;
	if (ledger->nr_entries == MAX_FINDINGS) {
		ledger->dropped++;
		goto out;
	}
	set_finding_key(finding);
	if (is_suppressed(ledger->suppressions, get_text(finding, "key")))
		ledger->suppressed++;
	else
		title = write_finding(ledger, finding);
	ledger->entries = must(
		reallocarray(ledger->entries, ledger->nr_entries + 1, sizeof(*ledger->entries)));
	ledger->entries[ledger->nr_entries++] = (struct ledger_entry){ key, 1, title };
out:
	json_object_put(finding);
	return get_int(title, "id");
}

json_object *ledger_repeats(const struct ledger *ledger, int repeats_fd)
{
	json_object *repeats = new_array();

	for (size_t i = 0; i < ledger->nr_entries; i++) {
		const struct ledger_entry *entry = &ledger->entries[i];
		int64_t more = 0;

		bpf_map_lookup_elem(repeats_fd, &entry->key, &more);
		if (entry->title && entry->count + more > 1)
			set_int(append(repeats, json_object_get(entry->title)), "count",
				entry->count + more);
	}
	return repeats;
}
