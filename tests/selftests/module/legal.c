// SPDX-License-Identifier: GPL-2.0
/* Correct uses of rdma_cm that could pass for bugs. */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/slab.h>

#include "stranger.h"

struct caller {
	struct task_struct *task;
	struct rdma_cm_id *id;
	struct completion *release;
	void (*call)(struct caller *caller);
	struct completion started, ended;
};

static int run_caller(void *data)
{
	struct caller *caller = data;

	/* So that they do not preempt each other: two inside one probe would make it lose calls. */
	sched_set_fifo_low(current);
	complete(&caller->started);
	caller->call(caller);
	kthread_complete_and_exit(&caller->ended, 0);
}

/* Returns once the new thread is blocked in its call. */
static void start(struct caller *caller, void (*call)(struct caller *), struct rdma_cm_id *id,
		  struct completion *release)
{
	*caller = (struct caller){ .id = id, .release = release, .call = call };
	init_completion(&caller->started);
	init_completion(&caller->ended);
	caller->task = kthread_run(run_caller, caller, "stranger");
	if (WARN_ON(IS_ERR(caller->task))) {
		complete(&caller->ended);
		return;
	}
	wait_for_completion(&caller->started);
	while (READ_ONCE(caller->task->__state) != TASK_UNINTERRUPTIBLE)
		usleep_range(500, 1000);
}

static void hold_lock(struct caller *caller)
{
	rdma_lock_handler(caller->id);
	wait_for_completion(caller->release);
	rdma_unlock_handler(caller->id);
}

/* It fails once it has the lock, because the id has no route. */
static void try_connect(struct caller *caller)
{
	struct rdma_conn_param param = {};

	rdma_connect(caller->id, &param);
}

static void destroy(struct caller *caller)
{
	rdma_destroy_id(caller->id);
}

static void release_all(struct caller *callers, unsigned int count, struct completion *release)
{
	complete_all(release);
	while (count--)
		wait_for_completion(&callers[count].ended);
	kfree(callers);
}

/* That many threads are inside calls on one id at once. */
static int block_callers(const char *argument)
{
	unsigned int i, count = count_of(argument) + 1;
	struct caller *callers = kcalloc(count, sizeof(*callers), GFP_KERNEL);
	struct rdma_cm_id *id = callers ? new_id(ignore_event) : ERR_PTR(-ENOMEM);
	DECLARE_COMPLETION_ONSTACK(release);

	if (IS_ERR(id)) {
		kfree(callers);
		return PTR_ERR(id);
	}
	for (i = 0; i < count; i++)
		start(&callers[i], i ? try_connect : hold_lock, id, &release);
	release_all(callers, count, &release);
	rdma_destroy_id(id);
	return 0;
}

/* That many threads are inside rdma_destroy_id() at once, each for its own id. */
static int block_destroyers(const char *argument)
{
	unsigned int i, count = 2 * count_of(argument);
	struct caller *callers = kcalloc(count, sizeof(*callers), GFP_KERNEL);
	DECLARE_COMPLETION_ONSTACK(release);

	for (i = 0; callers && i < count; i += 2) {
		struct rdma_cm_id *id = new_id(ignore_event);

		if (IS_ERR(id))
			break;
		start(&callers[i], hold_lock, id, &release);
		start(&callers[i + 1], destroy, id, NULL);
	}
	release_all(callers, i, &release);
	return i == count ? 0 : -ENOMEM;
}

/* A handler that returns non-zero has its id destroyed. */
static int drop_id(struct rdma_cm_id *id, struct rdma_cm_event *event)
{
	return 1;
}

static int resolve_and_drop(const char *argument)
{
	struct rdma_cm_id *id = new_id(drop_id);

	return IS_ERR(id) ? PTR_ERR(id) : resolve(id);
}

static struct rdma_cm_id *routed_id;
static DECLARE_COMPLETION(routed);

static int route_then_drop(struct rdma_cm_id *id, struct rdma_cm_event *event)
{
	if (event->event == RDMA_CM_EVENT_ADDR_RESOLVED)
		return rdma_resolve_route(id, TIMEOUT_MS);
	if (event->event != RDMA_CM_EVENT_ROUTE_RESOLVED)
		return 1;
	routed_id = id;
	complete(&routed);
	return 0;
}

static int find_route(const char *argument)
{
	struct rdma_cm_id *id = new_id(route_then_drop);

	return IS_ERR(id) ? PTR_ERR(id) : resolve(id) ?: wait_for_completion_killable(&routed);
}

/* Nobody listens, so the handler gets a rejection. */
static int connect_and_drop(const char *argument)
{
	struct rdma_conn_param param = { .qp_num = 0x1234 };
	struct rdma_cm_id *id = xchg(&routed_id, NULL);

	return id ? rdma_connect(id, &param) : -ENOENT;
}

static noinline int make_and_destroy(void)
{
	struct rdma_cm_id *id = new_id(ignore_event);

	if (!IS_ERR(id))
		rdma_destroy_id(id);
	return PTR_ERR_OR_ZERO(id);
}

/* Its frames keep dead copies of the return addresses of earlier calls. */
static noinline int descend(int depth)
{
	volatile unsigned long unused[8];

	unused[0] = depth;
	return (depth ? descend(depth - 1) : make_and_destroy()) + (int)unused[0] - depth;
}

/* The two differ, so that the compiler keeps both, but their frames have one size. */
static noinline int left_path(void)
{
	return descend(6) * 2;
}

static noinline int right_path(void)
{
	return descend(6) * 3;
}

static int two_paths(const char *argument)
{
	int (*volatile paths[])(void) = { left_path, right_path };
	int err = 0;

	for (; *argument && !err; argument++)
		err = paths[*argument == 'r']();
	return err;
}

const struct scenario legal_scenarios[] = {
	{ "block-callers", block_callers },
	{ "block-destroyers", block_destroyers },
	{ "resolve-and-drop", resolve_and_drop },
	{ "find-route", find_route },
	{ "connect-and-drop", connect_and_drop },
	{ "two-paths", two_paths },
	{},
};
