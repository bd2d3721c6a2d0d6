// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "inspect/liveness.h"
#include "rules/leaks.h"
#include "symbols/frames.h"
#include "util/hash.h"
#include "util/modules.h"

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

/* The functions under which a module makes what it keeps for as long as it, or a device, is there.
 */
static bool is_set_up(const json_object *frame)
{
	return frame_is_in(frame, "do_one_initcall") || frame_is_in(frame, "really_probe") ||
	       frame_is_in(frame, "local_pci_probe");
}

static bool has_stayed_loaded(const struct context *context, const char *module, __u64 since)
{
	return module_loaded(module) && get_int(context->module_loads, module) <= (int64_t)since;
}

/* Once the module has been unloaded, or the device removed, such an object is a leak like any
 * other. */
static bool is_kept_by_module(const struct context *context, const struct sighting *seen)
{
	json_object *stack = stacks_get(context->stacks, seen->record.alloc_stack), *frame;
	bool has_device = seen->kind == KIND_NET_DEVICE ||
			  (seen->device && !is_gone(context->memory, KIND_IB_DEVICE, seen->device));
	bool kept = false;

	for_each_item(frame, stack) {
		if (get(frame, "module") &&
		    !has_stayed_loaded(context, get_text(frame, "module"), seen->record.birth.time))
			break;
		kept = is_set_up(frame) || (has_device && frame_is_in(frame, "add_client_context"));
		if (kept)
			break;
	}
	json_object_put(stack);
	return kept;
}

static bool is_leak(const struct context *context, const struct sighting *seen)
{
	if (seen->serves_device &&
	    (!seen->device || !is_gone(context->memory, KIND_IB_DEVICE, seen->device)))
		return false;
	return !is_kept_by_module(context, seen);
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
		    has_drifted(history, key, &record))
			continue;
		seen = sight(&sources, KEY_KIND(key), KEY_ADDRESS(key));
		if (seen.record.generation == record.generation && is_leak(context, &seen)) {
			count++;
			if (report)
				report_leak(context, &seen);
		}
		json_object_put(seen.object);
	}
	gaps = memory_take_gaps(context->memory);
	engine_lose(&context->engine, LOSS_HOLDERS, (report || !count) && length_of(gaps));
	json_object_put(gaps);
	history_free(history);
	return count;
}
