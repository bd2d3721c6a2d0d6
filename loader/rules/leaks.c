// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "rules/leaks.h"
#include "util/hash.h"

static void report_leak(struct context *context, const struct sighting *seen)
{
	const struct record *record = &seen->record;
	struct event_message event = { .kind = seen->kind,
				       .address = seen->address,
				       .generation = record->generation,
				       .step = record->birth };
	/* Objects from one stack are one finding, unless different commands made them. */
	__u64 key = record->alloc_stack + seen->kind;
	json_object *finding;

	if (get(get(seen->object, "owner"), "pid"))
		key = hash_bytes(key, record->owner.comm, strnlen(record->owner.comm, COMM_LEN));
	if (ledger_repeat(&context->ledger, key))
		return;
	memcpy(event.comm, record->owner.comm, sizeof(event.comm));
	finding = describe_own_finding(context_describer(context), RULE_LEAK, &event, record,
				       stacks_get(context->stacks, record->alloc_stack));
	add_sighting(finding, seen->object);
	ledger_add(&context->ledger, finding, key);
}

/* A dying record may only have missed its free. */
static bool is_alive(const struct engine *engine, const struct record *record, __u64 address)
{
	if (record->state == STATE_LIVE)
		return true;
	for (__u32 slot = 0; slot < MAX_TEARDOWNS; slot++)
		if (engine->shared->teardowns[slot].key &&
		    engine->shared->teardowns[slot].address == address &&
		    engine_teardown_goes_on(engine, slot))
			return true;
	return false;
}

size_t find_leaks(struct context *context, const int64_t since[NR_KINDS], bool report)
{
	struct history *history = context_open(context);
	struct sources sources = { context->memory, history };
	struct record record;
	json_object *gaps;
	size_t count = 0;

	if (!history)
		return 0;
	for (size_t i = 0; i < history->nr_keys && (report || !count); i++) {
		__u64 key = history->keys[i].key;
		struct sighting seen;

		/* A context's id stands for it. */
		if (KEY_KIND(key) == KIND_UCMA_CTX || !history_record_at(history, i, &record) ||
		    record.birth.op != OP_CREATE ||
		    (int64_t)record.birth.time < since[KEY_KIND(key)] ||
		    !is_alive(&context->engine, &record, KEY_ADDRESS(key)))
			continue;
		seen = sight(&sources, KEY_KIND(key), KEY_ADDRESS(key));
		if (!seen.serves_device && seen.record.generation == record.generation) {
			count++;
			if (report)
				report_leak(context, &seen);
		}
		json_object_put(seen.object);
	}
	gaps = memory_take_gaps(context->memory);
	engine_lose(&context->engine, LOSS_HOLDERS, !!length_of(gaps));
	json_object_put(gaps);
	history_free(history);
	return count;
}
