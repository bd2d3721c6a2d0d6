// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "explain/wording.h"
#include "kinds/kind.h"
#include "model/names.h"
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
};

/* For where the report does not say what the fault was, or says more. */
static const char *const stories[][2] = {
	{ "gpf page-fault", "The kernel followed a bad pointer" },
	{ "kasan kfence slub", "The kernel's memory checks found a bad access" },
	{ "refcount", "A reference count went wrong" },
	{ "list", "A linked list is corrupt" },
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

static const char *story(const struct log_report *report)
{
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

/* The name is the log's, and the command may be pasted into a shell. */
static const char *device_argument(const struct explanation *answer)
{
	const char *name = answer->device ?: "";

	return *name && *name != '-' &&
			       !name[strspn(
				       name,
				       "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")] ?
		       name :
		       "DEVICE";
}

static void add_next_step(struct pool *pool, struct explanation *answer)
{
	unsigned int kind = number_of(answer->object, kind_name, NR_KINDS);

	answer->how_to_run = "Run it while you reproduce this, on Linux 6.1 or later.";
	if (text_is(answer->rule, "ref-underflow")) {
		answer->command = pool_printf(pool, "rdmalife trace --watch-netdev %s",
					      device_argument(answer));
	} else if (text_is(answer->rule, "stuck-teardown") && kind < NR_KINDS &&
		   kinds[kind]->holders_helps) {
		answer->command = pool_printf(pool, "rdmalife holders %s", device_argument(answer));
		answer->how_to_run =
			kinds[kind]->waits_for == WAITS_FOR_REFERENCES ?
				"Run it while the removal hangs. To name a leak, have 'rdmalife trace --watch-netdev' running beforehand." :
				"Run it while the removal hangs.";
	} else if (text_is(answer->rule, "leak")) {
		answer->command = "rdmalife trace --leaks -- COMMAND";
	} else {
		answer->command = "rdmalife trace -o trace.json";
	}
}

void add_wording(struct pool *pool, struct explanation *answer, const struct log_report *report)
{
	answer->summary = pool_printf(pool, "%s.", story(report));
	if (answer->in_scope)
		add_next_step(pool, answer);
}
