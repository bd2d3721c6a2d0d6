// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "findings/names.h"
#include "logs/classify.h"
#include "logs/vocabulary.h"
#include "rules/kernel_report.h"
#include "symbols/frames.h"
#include "util/clock.h"
#include "util/diag.h"
#include "util/hash.h"

/* After one of these, a task has died or memory is corrupt, wherever it happened. */
#define OOPSES "kasan kfence slub gpf page-fault oops list"
#define COMPLAINTS OOPSES " refcount warning hung-task"
/* The two clocks are compared this closely. */
#define CLOCK_SLACK (10 * NS_PER_MS)

/* How an object is tied to a report. A later one is better evidence. */
enum tie {
	TIE_NONE,
	TIE_ADDRESS,
	TIE_FREED_ADDRESS,
	TIE_TEARDOWN,
	TIE_CALL,
};

static const char *const tie_names[] = { NULL, "address", "address", "teardown", "call" };

static const char *const structs[NR_KINDS] = {
	[KIND_CM_ID] = "rdma_cm:rdma_id_private",
	[KIND_UCMA_CTX] = "rdma_ucm:ucma_context",
	[KIND_IB_DEVICE] = "ib_core:ib_device",
	[KIND_SMC_IB_DEVICE] = "smc:smc_ib_device",
	[KIND_NET_DEVICE] = "vmlinux:net_device",
	[KIND_QP] = "ib_core:ib_qp",
	[KIND_CQ] = "ib_core:ib_cq",
	[KIND_SMC_LINK_GROUP] = "smc:smc_link_group",
};

struct search {
	const struct log_report *report;
	const json_object *stack;
	int64_t time; /* by BPF's clock */
	enum tie tie;
	__u64 key;
	struct record record;
};

static void print_frames(FILE *out, const struct log_stack *stack)
{
	for (const struct log_frame *frame = stack->frames; frame < stack->frames + stack->count;
	     frame++)
		fprintf(out, "%s%s+%#x/%#x [%s]\n", frame->function, frame->suffix, frame->offset,
			frame->size, frame->module);
}

/* A sanitizer's header repeats a frame of its trace. */
static json_object *stack_of(const struct log_report *report)
{
	json_object *stack;
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	if (!is_listed("kasan kfence", report->kind))
		print_frames(out, &report->place);
	print_frames(out, &report->access);
	fclose(out);
	stack = frames_parse(text);
	free(text);
	return stack;
}

static bool is_reported_call(const struct search *search, const struct use *use)
{
	return use->who && use->pid == search->report->pid &&
	       frames_find(search->stack, site_function(use->site));
}

static enum tie tie_of(const struct search *search, struct memory *memory, __u64 key,
		       const struct record *record)
{
	const struct log_report *report = search->report;

	for (int i = 0; i < NR_USERS; i++)
		if (is_reported_call(search, &record->users[i]))
			return TIE_CALL;
	if ((__u32)record->state == STATE_DYING && is_reported_call(search, &record->destroyer))
		return TIE_TEARDOWN;
	for (unsigned int i = 0; i < report->nr_addresses; i++) {
		if (!field_exists(memory, structs[KEY_KIND(key)]) ||
		    report->addresses[i] - KEY_ADDRESS(key) >=
			    field_size(memory, structs[KEY_KIND(key)]))
			continue;
		return record->freed_at && (int64_t)record->freed_at < search->time ?
			       TIE_FREED_ADDRESS :
			       TIE_ADDRESS;
	}
	return TIE_NONE;
}

/* The removal of a device is in the table of teardowns only. */
static bool is_being_removed(const struct search *search, const struct teardown *teardown)
{
	return teardown->began && (int64_t)teardown->began < search->time &&
	       teardown->address > 1 && is_reported_call(search, &teardown->call);
}

static void find_object(struct search *search, const struct history *history)
{
	for (size_t i = 0; i < history->nr_keys; i++) {
		struct record record;
		enum tie tie;

		/* A record that is younger than the report is of a later object at that address. */
		if (!history_any_record_at(history, i, &record) ||
		    (int64_t)record.birth.time > search->time)
			continue;
		tie = tie_of(search, history->memory, history->keys[i].key, &record);
		if (tie > search->tie) {
			search->tie = tie;
			search->key = history->keys[i].key;
			search->record = record;
		}
	}
	for (int slot = 0; slot < MAX_TEARDOWNS && search->tie < TIE_TEARDOWN; slot++) {
		struct teardown teardown = history->shared->teardowns[slot];

		if (!is_being_removed(search, &teardown))
			continue;
		search->tie = TIE_TEARDOWN;
		search->key = RECORD_KEY(teardown.address, TEARDOWN_KIND(&teardown));
		history_record(history, TEARDOWN_KIND(&teardown), teardown.address,
			       &search->record);
	}
}

static json_object *describe(struct context *context, const struct log_report *report,
			     json_object *stack, int64_t time)
{
	const struct describer *describer = context_describer(context);
	struct search search = { .report = report,
				 .stack = stack,
				 .time = time + describer->clock_offset + CLOCK_SLACK };
	struct history *history = context_open(context);
	struct event_message event = {
		.kind = NR_KINDS, .step = { time + describer->clock_offset, report->pid, NR_SITES }
	};
	json_object *finding;

	if (history)
		find_object(&search, history);
	history_free(history);
	if (search.tie) {
		event.kind = KEY_KIND(search.key);
		event.address = KEY_ADDRESS(search.key);
		event.generation = search.record.generation;
	}
	memcpy(event.comm, report->comm, sizeof(event.comm));
	finding = describe_own_finding(describer, RULE_KERNEL_REPORT, &event, &search.record,
				       json_object_get(stack));
	set_text(finding, "tied_by", tie_names[search.tie]);
	return finding;
}

static void add_finding(struct context *context, const struct log_report *report,
			json_object *explanation, int64_t time)
{
	static const char *const taken[] = { "kind",	 "function",  "summary", "allocated_by",
					     "freed_by", "known_bug", "fallout" };
	json_object *stack = stack_of(report), *finding, *own;
	const char *frames = json_object_get_string(stack);
	__u64 key = hash_bytes(hash_bytes(HASH_START, report->kind, strlen(report->kind)), frames,
			       strlen(frames));

	if (!ledger_repeat(&context->ledger, key)) {
		finding = describe(context, report, stack, time);
		if (frames_find(stack, get_text(explanation, "function")))
			set(finding, "at",
			    json_object_get(frames_find(stack, get_text(explanation, "function"))));
		own = set(finding, "kernel_report", new_object());
		for (size_t i = 0; i < ARRAY_SIZE(taken); i++)
			set(own, taken[i], json_object_get(get(explanation, taken[i])));
		ledger_add(&context->ledger, finding, key);
	}
	json_object_put(stack);
}

void take_kernel_report(struct context *context, const struct log_report *report, int64_t time)
{
	json_object *explanation;

	if (!is_listed(COMPLAINTS, report->kind))
		return;
	explanation = classify(report);
	if (!get_bool(explanation, "in_scope"))
		engine_lose(&context->engine, LOSS_OOPSES, is_listed(OOPSES, report->kind));
	/* A teardown that hangs has its own rule, with its own limit. */
	else if (!text_is(explanation, "rule", "stuck-teardown"))
		add_finding(context, report, explanation, time);
	json_object_put(explanation);
}
