// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>

#include "findings/names.h"
#include "inspect/holders.h"
#include "inspect/liveness.h"
#include "inspect/tasks.h"
#include "symbols/frames.h"
#include "util/clock.h"

json_object *module_owner(const char *module)
{
	json_object *owner = new_object();

	set_text(owner, "module", module);
	return owner;
}

json_object *add_holder(struct inquiry *inquiry, const char *kind, const char *state,
			json_object *owner)
{
	json_object *holder = append(inquiry->holders, new_object());

	set_text(holder, "kind", kind);
	set_int(holder, "count", 1);
	set_text(holder, "state", state);
	set(holder, "age", NULL);
	set(holder, "owner", owner);
	return holder;
}

void set_advice(json_object *holder, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	set_text(holder, "advice", text);
}

void cannot_know(struct inquiry *inquiry, const char *text)
{
	append_text(get(inquiry->answer, "unknown"), text);
}

static void add_task(struct inquiry *inquiry, __u64 task, const char *state)
{
	json_object *holder =
		add_holder(inquiry, "task", state, describe_process(inquiry->memory, task));
	json_object *waiter = set(holder, "task", describe_waiter(inquiry->memory, task));

	set_text(get(holder, "owner"), "module",
		 get_text(frames_outsider(get(waiter, "stack")), "module"));
	set_bool(holder, "blocking", true);
	set_advice(
		holder,
		"Find what this task waits for, in its stack. If that never comes, report the stack.");
}

/* Any other object waits for the tasks that are in a call on it. */
static void find_tasks(struct inquiry *inquiry, const struct sighting *seen, __u32 pid)
{
	struct memory *memory = inquiry->memory;
	__u64 handler = 0;

	if (seen->kind == KIND_CM_ID)
		handler = lock_owner(memory, seen->address,
				     "rdma_cm:rdma_id_private.handler_mutex.owner");
	if (handler)
		add_task(inquiry, handler, "has the handler's lock");
	for (int i = 0; i < NR_USERS; i++) {
		const struct use *use = &seen->record.users[i];

		/* A contested context has the users of its id, which the tracer has proved. */
		if (use->who && use->pid != pid && use->task != handler &&
		    (seen->record.contested ?
			     task_of_pid(memory, use->pid) == use->task :
			     call_goes_on(inquiry->sources->history, use, seen->address)))
			add_task(inquiry, use->task, site_function(use->site));
	}
	if (!length_of(inquiry->holders))
		cannot_know(
			inquiry,
			"what it waits for: no other task is known to be using it, so read its own stack");
}

static void add_teardown(struct inquiry *inquiry, enum kind kind, __u64 task)
{
	json_object *teardown = set(inquiry->answer, "teardown",
				    task ? describe_waiter(inquiry->memory, task) : NULL);

	if (!teardown)
		return;
	inquiry->stack = get(teardown, "stack");
	inquiry->began =
		history_teardown(inquiry->sources->history, kind, get_int(teardown, "pid"));
	if (inquiry->began)
		set_seconds(teardown, "seconds", now_ns() - inquiry->began);
}

json_object *holders_of(const struct sources *sources, enum kind kind, __u64 address, __u32 pid)
{
	struct inquiry inquiry = { .sources = sources,
				   .memory = sources->memory,
				   .address = address,
				   .answer = record_new("holders") };
	struct sighting seen = sight(sources, kind, address);
	__u64 task = pid ? task_of_pid(inquiry.memory, pid) : 0;

	if (!task && kind == KIND_IB_DEVICE)
		task = lock_owner(inquiry.memory, address,
				  "ib_core:ib_device.unregistration_lock.owner");
	set(inquiry.answer, "object", seen.object);
	add_teardown(&inquiry, kind, task);
	inquiry.holders = set(inquiry.answer, "holders", new_array());
	set(inquiry.answer, "unknown", new_array());
	set_bool(inquiry.answer, "traced", sources->history);

	if (!address)
		cannot_know(
			&inquiry,
			"the object and its holders: the teardown began before the tracer, so read its stack");
	else if (kind == KIND_IB_DEVICE)
		find_device_holders(&inquiry);
	else if (kind == KIND_NET_DEVICE)
		find_netdev_holders(&inquiry);
	else
		find_tasks(&inquiry, &seen, pid);
	set_bool(inquiry.answer, "complete",
		 !length_of(set(inquiry.answer, "gaps", memory_take_gaps(inquiry.memory))));
	return inquiry.answer;
}
