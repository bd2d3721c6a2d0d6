// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "findings/describe.h"
#include "findings/names.h"
#include "symbols/frames.h"

static void set_time(const struct describer *describer, json_object *object, __u64 time)
{
	set_seconds(object, "time", (int64_t)time - describer->clock_offset);
}

static json_object *describe_task(__u32 pid, const char *comm)
{
	json_object *task = new_object();

	set_int(task, "pid", pid);
	set_chars(task, "comm", comm, COMM_LEN);
	return task;
}

static json_object *describe_identity(const struct event_message *event)
{
	json_object *object = new_object();

	set_text(object, "kind", kind_name(event->kind));
	set_address(object, "address", event->address);
	set_int(object, "generation", (int64_t)event->generation);
	return object;
}

static json_object *describe_step(const struct describer *describer, json_object *object,
				  const struct step *step)
{
	set_time(describer, object, step->time);
	set_int(object, "pid", step->pid);
	set_text(object, "op", op_name(step->op));
	set_text(object, "function", site_function(step->site));
	if (step->op == OP_HANDLER)
		set_text(object, "cm_event", cm_event_name(step->detail));
	return object;
}

json_object *describe_event(const struct describer *describer, const struct event_message *event)
{
	json_object *record = describe_step(describer, record_new("event"), &event->step);

	set_chars(record, "comm", event->comm, COMM_LEN);
	set(record, "object", describe_identity(event));
	if (event->stack)
		set(record, "stack", stacks_get(describer->stacks, event->stack));
	return record;
}

json_object *describe_owner(const struct stacks *stacks, enum kind kind,
			    const struct record *record)
{
	const struct owner *owner = &record->owner;
	/* ib_core makes these, whoever asks. */
	bool by_stack = kind == KIND_QP || kind == KIND_CQ;
	json_object *code = stacks_get(stacks, by_stack ? record->alloc_stack : owner->code);
	json_object *object = owner->pid ? describe_task(owner->pid, owner->comm) : new_object();

	if (owner->pid) {
		set_int(object, "cgroup", (int64_t)owner->cgroup);
		set_int(object, "netns", owner->netns);
	}
	set_text(object, "module",
		 get_text(frames_outsider(code) ?: item_at(code, by_stack), "module"));
	json_object_put(code);
	return object;
}

json_object *describe_cm_events(const struct record *record, int64_t clock_offset)
{
	const struct describer describer = { .clock_offset = clock_offset };
	json_object *events = new_array();

	for (__u32 i = record->nr_steps > NR_STEPS ? record->nr_steps - NR_STEPS : 0;
	     i < record->nr_steps; i++)
		if (record->steps[i % NR_STEPS].op == OP_HANDLER)
			describe_step(&describer, append(events, new_object()),
				      &record->steps[i % NR_STEPS]);
	return events;
}

static int compare_steps(const void *a, const void *b)
{
	const struct step *left = a, *right = b;

	return (left->time > right->time) - (left->time < right->time);
}

static json_object *describe_history(const struct describer *describer,
				     const struct finding_message *finding, const json_object *at)
{
	const struct record *record = &finding->record;
	json_object *history = new_array();
	struct step steps[NR_STEPS + 4];
	size_t count = 0;

	if (record->generation)
		steps[count++] = record->birth;
	for (__u32 i = 0; i < record->nr_steps && i < NR_STEPS; i++)
		steps[count++] = record->steps[i];
	if (record->death.time)
		steps[count++] = record->death;
	if (record->freed_at) {
		steps[count] = record->death;
		steps[count].time = record->freed_at;
		steps[count++].op = OP_FREE;
	}
	if (finding->rule != RULE_FREE_WHILE_IN_USE && finding->rule != RULE_LEAK &&
	    finding->rule != RULE_KERNEL_REPORT &&
	    (finding->rule != RULE_STUCK_TEARDOWN || !record->death.time))
		steps[count++] = finding->access.step;

	qsort(steps, count, sizeof(*steps), compare_steps);
	for (size_t i = 0; i < count; i++) {
		json_object *step =
			describe_step(describer, append(history, new_object()), &steps[i]);

		if (steps[i].site == SITE_gate)
			share(step, at, "function");
	}
	return history;
}

static json_object *describe_holders(const struct finding_message *finding)
{
	json_object *holders = new_array();

	for (int i = 0; i < NR_USERS; i++) {
		const struct use *use = &finding->record.users[i];

		if (finding->inside & 1 << i)
			set_text(append(holders, describe_task(use->pid, finding->user_comms[i])),
				 "function", site_function(use->site));
	}
	return holders;
}

/* Puts "missing" just before or after its neighbour, unless the frames have its function. */
static json_object *restore_frame(json_object *frames, json_object *missing, json_object *neighbour,
				  bool after)
{
	json_object *all, *frame;

	if (!missing || !neighbour || frames_find(frames, get_text(missing, "function")))
		return frames;
	all = new_array();
	for_each_item(frame, frames) {
		if (!after && json_object_equal(frame, neighbour))
			append(all, json_object_get(missing));
		append(all, json_object_get(frame));
		if (after && frame == neighbour)
			append(all, json_object_get(missing));
	}
	json_object_put(frames);
	return all;
}

/*
 * BPF can unwind only the current task, so of the victim of a free it sends just the call and its
 * caller. If the victim is still in that call, its whole stack can be had now.
 */
static json_object *whole_stack(json_object *known, const json_object *victim, json_object **at)
{
	json_object *whole = frames_of_task(get_int(victim, "pid")), *caller = item_at(known, 1);
	json_object *frame;

	/* Since 6.19 a probed function has no frame after a tail call, but its caller has. */
	whole = restore_frame(whole, *at, caller, false);
	frame = frames_find(whole, get_text(*at, "function"));
	if (!frame) {
		json_object_put(whole);
		return known;
	}
	/* Where the kernel unwinds by frame pointers, it is the caller that has none. */
	whole = restore_frame(whole, caller, frame, true);
	json_object_put(known);
	*at = frame;
	return whole;
}

/* What --enforce would have done about it, with the patched modules. */
static const char *would_be(const struct finding_message *finding)
{
	__u32 kind = finding->access.kind;

	if (finding->rule == RULE_FREE_WHILE_IN_USE && !finding->linked &&
	    (kind == KIND_CM_ID || kind == KIND_UCMA_CTX || kind == KIND_SMC_IB_DEVICE))
		return action_name(ACTION_DELAYED);
	if (finding->gated && finding->rule != RULE_DESTROY_IN_HANDLER)
		return action_name(ACTION_REFUSED);
	return NULL;
}

static json_object *describe(const struct describer *describer,
			     const struct finding_message *finding, json_object *access,
			     json_object *at)
{
	const struct event_message *event = &finding->access;
	const struct record *record = &finding->record;
	json_object *result = record_new("finding"), *holders = describe_holders(finding);
	json_object *object, *stacks, *task;

	if (finding->inside) {
		int victim = __builtin_ctz(finding->inside) % NR_USERS;

		task = describe_task(record->users[victim].pid, finding->user_comms[victim]);
		access = whole_stack(access, task, &at);
	} else {
		task = describe_task(event->step.pid, event->comm);
	}

	set_text(result, "rule", rule_name(finding->rule));
	set_time(describer, result, event->step.time);
	if (at)
		set(result, "at", json_object_get(at));
	else
		set_text(set(result, "at", new_object()), "function",
			 site_function(event->step.site));
	set(result, "task", task);

	object = set(result, "object", describe_identity(event));
	set_chars(object, "name", record->name, NAME_LEN);
	set_bool(object, "adopted", record->birth.op == OP_ADOPT);
	set(object, "owner", describe_owner(describer->stacks, event->kind, record));
	if (finding->rule == RULE_REF_UNDERFLOW)
		set_int(object, "references", finding->references);
	if (record->generation && record->birth.op == OP_CREATE)
		set_int(set(result, "allocated_by", new_object()), "pid", record->birth.pid);
	if (record->death.time) {
		task = describe_task(record->death.pid, record->destroyer_comm);
		set_bool(set(result, "freed_by", task), "finished", record->freed_at);
	}

	stacks = set(result, "stacks", new_object());
	set(stacks, "access", access);
	set(stacks, "alloc", stacks_get(describer->stacks, record->alloc_stack));
	set(stacks, "free", stacks_get(describer->stacks, record->free_stack));
	set(result, "history", describe_history(describer, finding, get(result, "at")));
	set_int(result, "history_omitted",
		record->nr_steps > NR_STEPS ? record->nr_steps - NR_STEPS : 0);
	set(result, "holders", holders);
	if (finding->linked)
		set_bool(result, "still_linked", true);
	set_text(result, "action", action_name(finding->action));
	if (finding->access.type == MESSAGE_FINDING && finding->action != ACTION_REFUSED)
		set_text(result, "would_be", would_be(finding));
	return result;
}

json_object *describe_finding(const struct describer *describer,
			      const struct finding_message *finding)
{
	json_object *access = stacks_get(describer->stacks, finding->access.stack);

	return describe(describer, finding, access, item_at(access, 0));
}

json_object *describe_own_finding(const struct describer *describer, enum rule rule,
				  const struct event_message *event, const struct record *record,
				  json_object *access)
{
	struct finding_message finding = { .access = *event, .rule = rule, .record = *record };
	json_object *at;

	if (rule == RULE_LEAK)
		at = frames_outsider(access) ?: item_at(access, 0);
	else if (rule == RULE_KERNEL_REPORT)
		at = item_at(access, 0);
	else
		at = frames_in_module(access) ?:
						frames_find(access, site_function(event->step.site));
	return describe(describer, &finding, access, at);
}
