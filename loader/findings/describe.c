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

static json_object *describe_owner(const struct describer *describer, const struct owner *owner)
{
	json_object *code = stacks_get(describer->stacks, owner->code);
	json_object *object = owner->pid ? describe_task(owner->pid, owner->comm) : new_object();

	if (owner->pid) {
		set_int(object, "cgroup", (int64_t)owner->cgroup);
		set_int(object, "netns", owner->netns);
	}
	set_text(object, "module", get_text(item_at(code, 0), "module"));
	json_object_put(code);
	return object;
}

static int compare_steps(const void *a, const void *b)
{
	const struct step *left = a, *right = b;

	return (left->time > right->time) - (left->time < right->time);
}

static json_object *describe_history(const struct describer *describer,
				     const struct finding_message *finding)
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
	if (finding->rule != RULE_FREE_WHILE_IN_USE)
		steps[count++] = finding->access.step;

	qsort(steps, count, sizeof(*steps), compare_steps);
	for (size_t i = 0; i < count; i++)
		describe_step(describer, append(history, new_object()), &steps[i]);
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

/*
 * BPF can unwind only the current task, so of the victim of a free it sends just the call and its
 * caller. If the victim is still in that call, its whole stack can be had now.
 */
static json_object *whole_stack(json_object *known, const json_object *victim, json_object **at)
{
	json_object *whole = frames_of_task(get_int(victim, "pid"));
	json_object *frame = frames_find(whole, get_text(*at, "function"));

	json_object_put(frame ? known : whole);
	if (!frame)
		return known;
	*at = frame;
	return whole;
}

json_object *describe_finding(const struct describer *describer,
			      const struct finding_message *finding)
{
	const struct event_message *event = &finding->access;
	const struct record *record = &finding->record;
	json_object *access = stacks_get(describer->stacks, event->stack), *at = item_at(access, 0);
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
	set(object, "owner", describe_owner(describer, &record->owner));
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
	set(result, "history", describe_history(describer, finding));
	set_int(result, "history_omitted",
		record->nr_steps > NR_STEPS ? record->nr_steps - NR_STEPS : 0);
	set(result, "holders", holders);
	set_text(result, "action", "reported");
	return result;
}
