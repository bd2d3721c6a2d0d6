// SPDX-License-Identifier: GPL-2.0
#include "explain/causes.h"
#include "explain/vocabulary.h"
#include "explain/wording.h"
#include "util/diag.h"
#include "util/text.h"

static const char *const faults[] = {
	[FAULT_FREED] = "Memory was used after it had been freed",
	[FAULT_FREED_TWICE] = "Memory was freed twice",
	[FAULT_NULL] = "The kernel followed a NULL pointer",
	[FAULT_BOUNDS] = "An access went past the end of an object",
	[FAULT_LIST_POISON] = "A list entry was used after it had been taken off its list",
	[FAULT_HANG] = "A task is blocked",
	[FAULT_OVERFLOW] = "A reference count overflowed",
	[FAULT_LOCKING] =
		"The kernel's checks of locking found a possible deadlock, or a call in the wrong context",
};

/* For where the report does not say what the fault was, or says more. */
static const char *const stories[][2] = {
	{ "gpf page-fault", "The kernel followed a bad pointer" },
	{ "kasan kfence slub", "The kernel's memory checks found a bad access" },
	{ "refcount", "A reference count went wrong" },
	{ "list", "A linked list is corrupt" },
	{ "kmemleak", "Memory has leaked: nothing points to it any more" },
	{ "oops", "The kernel oopsed" },
	{ "warning", "The kernel warned" },
	{ "trace", "This is a stack with no header, so the log does not show what went wrong" },
};

static const char *netdev_story(const struct log_report *report)
{
	if (report->has_count && report->usage_count < 0)
		return "A netdev cannot be removed, because it was put more often than it was held";
	if (report->has_count && !report->usage_count)
		return "A netdev cannot be removed. Newer kernels wait for a count of 1, so there it was put once too often";
	return "A netdev cannot be removed, because something still holds it. The count is one more than the references on newer kernels, and equal to them on older ones";
}

static const char *story(const struct facts *facts)
{
	const struct log_report *report = facts->report;

	if (report->story || facts->warning)
		return report->story ?: facts->warning->story;
	if (report->complaint)
		return report->complaint;
	if (ran_unloaded_code(facts))
		return "The kernel jumped to code that belongs to no module";
	if (report->lockup)
		return "A CPU ran in the kernel for so long that a watchdog printed its stack";
	if (is_kind(facts, "slub") && text_is(report->rule, "leak"))
		return SLAB_LEAK;
	if (is_kind(facts, "trace") && is_hang(facts) && !is_sleep(facts->stack.frames->function))
		return "This stack has no header. It most likely shows a task that is waiting, as its top function does little else";
	if (is_kind(facts, "trace") && is_hang(facts))
		return "This stack has no header. It shows a task that is waiting, but not for how long";
	if (report->fault == FAULT_HANG && passes_through(&facts->stack, "ib_drain_* __ib_drain_*"))
		return "A task is draining a QP, and the completion that it waits for never came";
	if (report->fault == FAULT_LIST_POISON && is_kind(facts, "gpf page-fault"))
		return "The kernel followed list poison, or that less an offset: an entry left its list during a walk, or was deleted twice";
	if (is_listed("netdev-wait", report->kind))
		return netdev_story(report);
	if (is_listed("cm-wait", report->kind))
		return "ib_cm is still waiting for the references to one of its connection ids";
	if (is_listed("rdmalife", report->kind))
		return "rdmalife reported a finding";
	if (is_listed("slub", report->kind) && report->fault == FAULT_FREED)
		return "Memory was written to after it had been freed. The report's trace only found that, so the writer is not shown";
	if (report->fault != FAULT_UNKNOWN)
		return faults[report->fault];
	for (size_t i = 0; i < ARRAY_SIZE(stories); i++)
		if (is_listed(stories[i][0], report->kind))
			return stories[i][1];
	return "The kernel reported a fault";
}

/* A workqueue or a lock's own code may be what lockdep names as the place. */
static const char *lock_and_place(struct pool *pool, const struct log_lock *lock)
{
	if (!*lock->taken_in || is_plumbing(lock->taken_in) ||
	    is_listed("process_one_work process_scheduled_works", lock->taken_in))
		return lock->name;
	return pool_printf(pool, "%s in %s()", lock->name, lock->taken_in);
}

const char *join_sentences(struct pool *pool, const char *first, const char *second)
{
	return first && second ? pool_printf(pool, "%s %s", first, second) : first ?: second;
}

/* Only the hung task detector shows that a task has not run at all for minutes. */
static const char *ulp_story(struct pool *pool, const struct facts *facts)
{
	const char *state = is_kind(facts, "hung-task") ? "is stuck" : "has not ended";

	if (has_frame(&facts->stack, is_lock_wait))
		return pool_printf(pool, "%s %s: it waits for a lock.", facts->ulp->name, state);
	if (facts->cause ||
	    passes_through(&facts->stack, "ib_drain_* __ib_drain_* ib_destroy_* rdma_destroy_id"))
		return pool_printf(pool, "%s %s.", facts->ulp->name, state);
	if (passes_through(
		    &facts->stack,
		    "flush_work* __flush_work* cancel_work* cancel_delayed_work* __cancel_work* drain_workqueue"))
		return pool_printf(pool,
				   "%s %s: it waits for a work item, whose stack will say more.",
				   facts->ulp->name, state);
	return pool_printf(pool, "%s %s: it waits for %s.", facts->ulp->name, state,
			   facts->ulp->waits_for);
}

const char *summary_of(struct pool *pool, const struct explanation *answer,
		       const struct facts *facts)
{
	const struct log_report *report = facts->report;
	const char *blocker = first_culprit(&report->blocker, false);
	const struct core_warning *maybe =
		is_kind(facts, "trace") ? core_warning_in(facts->stack.frames->function) : NULL;
	const char *text = pool_printf(pool, "%s.", story(facts));

	if (report->is_incident)
		return cause_story(pool, facts);
	if (answer->in_scope && facts->ulp && !report->story)
		text = join_sentences(pool, text, ulp_story(pool, facts));
	if (follows_panic(facts))
		text = join_sentences(
			pool, text,
			"The host had already panicked, so paste what is above the panic.");
	else if (!answer->in_scope && !facts->cause && answer->stack_missing)
		text = pool_printf(
			pool,
			"%s Its stack is missing, so it may still concern RDMA: paste the rest%s.",
			text, report->fallout ? ", from the first report of that boot" : "");
	if (ran_unloaded_code(facts))
		text = pool_printf(
			pool,
			"%s The last one to be unloaded was %s, which may have left a work item, a timer or a callback behind.",
			text, report->unloaded);
	if (maybe)
		text = pool_printf(pool, "%s If it is a warning from %s(), it means this. %s.",
				   text, facts->stack.frames->function, maybe->story);
	if (*report->wanted.name)
		text = pool_printf(pool, "%s The task takes %s.", text,
				   lock_and_place(pool, &report->wanted));
	if (*report->held.name)
		text = pool_printf(pool, "%s It has already taken %s.", text,
				   lock_and_place(pool, &report->held));
	if (answer->during && !facts->cause && !facts->warning && !report->story)
		text = pool_printf(pool, "%s It happened while %s %s was being destroyed.", text,
				   is_listed("ib_* iw_* mr srq smc_*", answer->during) ? "an" : "a",
				   answer->during);
	if (report->foreign && *report->worker)
		text = pool_printf(pool, "%s It would have run %s().", text, report->worker);
	else if (runs_rdma_work(facts) && !is_rdma(&facts->stack))
		text = pool_printf(pool, "%s The task's latest work item is of the RDMA stack.",
				   text);
	if (blocker)
		text = pool_printf(pool, "%s The task that has its lock is in %s().", text,
				   blocker);
	return join_sentences(pool, text, cause_story(pool, facts));
}
