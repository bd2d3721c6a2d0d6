// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "findings/print.h"
#include "logs/vocabulary.h"
#include "logs/wording.h"
#include "util/diag.h"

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
static const char *const kinds[][2] = {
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
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (is_listed(kinds[i][0], report->kind))
			return kinds[i][1];
	return "The kernel reported a fault";
}

/* The name is the log's, and the command may be pasted into a shell. */
static const char *device_argument(const json_object *answer)
{
	const char *name = get_text(answer, "device");

	return *name && *name != '-' &&
			       !name[strspn(
				       name,
				       "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")] ?
		       name :
		       "DEVICE";
}

static char *command_for(const json_object *answer)
{
	const char *object = get_text(answer, "object");

	if (text_is(answer, "rule", "ref-underflow"))
		return xasprintf("rdmalife trace --watch-netdev %s", device_argument(answer));
	if (text_is(answer, "rule", "stuck-teardown") &&
	    is_listed("ib_device net_device smc_link_group", object))
		return xasprintf("rdmalife holders %s", device_argument(answer));
	if (text_is(answer, "rule", "leak"))
		return xasprintf("rdmalife trace --leaks -- COMMAND");
	return xasprintf("rdmalife trace -o trace.json");
}

void add_wording(json_object *answer, const struct log_report *report)
{
	char *summary = xasprintf("%s.", story(report)),
	     *command = get_bool(answer, "in_scope") ? command_for(answer) : NULL;

	set_text(answer, "summary", summary);
	set_text(answer, "command", command);
	free(summary);
	free(command);
}

/* A NULL "otherwise" leaves the row out if the log does not show it. */
static void print_row(FILE *out, const char *label, const json_object *object, const char *key,
		      const char *otherwise)
{
	if (!get(object, key) && !otherwise)
		return;
	fprintf(out, " %-15s", label);
	if (!print_field(out, object, key))
		fputs(otherwise ?: "", out);
	fputc('\n', out);
}

static void print_bug(FILE *out, const json_object *bug)
{
	if (!bug) {
		fprintf(out, " %-15snone that rdmalife knows\n", "Known bug:");
		return;
	}
	fprintf(out, " %-15s%s: %s\n", "Known bug:",
		text_is(bug, "match", "matches") ? "it matches one" : "it only resembles one",
		get_text(bug, "description"));
	print_row(out, "Upstream fix:", bug, "upstream", "none is known");
	if (get(bug, "patch"))
		fprintf(out, " %-15s%s in kmod/; 'rdmalife modules load' has it\n",
			"Our fix:", get_text(bug, "patch"));
}

static void print_next(FILE *out, const json_object *answer)
{
	print_row(out, "Next:", answer, "command", NULL);
	if (!strncmp(get_text(answer, "command"), "rdmalife holders", 16))
		fprintf(out, "%16sRun it while the removal hangs.%s\n", "",
			text_is(answer, "object", "net_device") ?
				" To name a leak, have 'rdmalife trace --watch-netdev' running beforehand." :
				"");
	else
		fprintf(out, "%16sRun it while you reproduce this, on Linux 6.1 or later.\n", "");
}

void render_explanation(FILE *out, const json_object *answer)
{
	json_object *holder;

	fprintf(out, "%s report", get_text(answer, "kind"));
	if (get_int(answer, "count") > 1)
		fprintf(out, ", %" PRId64 " times", get_int(answer, "count"));
	fputs(get_bool(answer, "fallout") ?
		      ": not the first oops, so it may be only the fallout of an earlier one\n" :
		      "\n",
	      out);
	print_wrapped(out, get_text(answer, "summary"));
	print_row(out, "In:", answer, "function", NULL);
	print_row(out, "Inlined there:", answer, "inlined", NULL);
	if (get_bool(answer, "stack_cut"))
		fprintf(out, " Only the first %d frames of a stack were read.\n", MAX_LOG_FRAMES);
	if (!get_bool(answer, "in_scope")) {
		fputs(" Out of scope: no frame in it is of the RDMA stack.\n", out);
		return;
	}
	print_row(out, "Device:", answer, "device", NULL);
	if (get(answer, "usage_count"))
		fprintf(out, " %-15s%" PRId64 "\n", "Usage count:", get_int(answer, "usage_count"));
	print_row(out, "Object:", answer, "object", "the log does not show it");
	print_row(out, "Rule:", answer, "rule", "the log does not show one");
	print_row(out, "Allocated by:", answer, "allocated_by", NULL);
	print_row(out, "Freed by:", answer, "freed_by", NULL);
	for_each_item(holder, get(answer, "holders")) {
		fprintf(out, " %-15s", "Held by:");
		print_text(out, json_object_get_string(holder));
		fputc('\n', out);
	}
	print_bug(out, get(answer, "known_bug"));
	print_next(out, answer);
}
