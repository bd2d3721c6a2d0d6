// SPDX-License-Identifier: GPL-2.0
/* A finding as text, laid out like a KASAN report. */
#include <inttypes.h>

#include "findings/advice.h"
#include "findings/print.h"
#include "findings/suppress.h"
#include "findings/text.h"
#include "util/diag.h"

#define RULER "==================================================================\n"
#define COLUMN 34
#define MAX_COLUMNS 6

static void print_object(FILE *out, const json_object *object)
{
	fputs("Object: ", out);
	print_field(out, object, "kind");
	if (text_is(object, "kind", "unknown")) {
		fputc('\n', out);
		return;
	}
	if (*get_text(object, "name")) {
		fputc(' ', out);
		print_field(out, object, "name");
	}
	fputs(" at ", out);
	print_field(out, object, "address");
	if (get_int(object, "generation"))
		fprintf(out, ", generation %" PRId64, get_int(object, "generation"));
	if (get(object, "references"))
		fprintf(out, ", counter now %" PRId64, get_int(object, "references"));
	fputc('\n', out);
	if (get_int(object, "generation"))
		print_owner(out, get(object, "owner"));
}

static void print_stacks(FILE *out, const json_object *finding)
{
	json_object *stacks = get(finding, "stacks"), *freer = get(finding, "freed_by");
	json_object *allocator = get(finding, "allocated_by");

	if (!text_is(finding, "rule", "leak")) {
		fputs("\nCall Trace:\n", out);
		print_stack(out, get(stacks, "access"), " ");
	}
	if (allocator) {
		fprintf(out, "\nAllocated by task %" PRId64 ":\n", get_int(allocator, "pid"));
		print_stack(out, get(stacks, "alloc"), " ");
	} else if (get_bool(get(finding, "object"), "adopted")) {
		fputs("\nOf unknown origin: the tracer did not see its allocation.\n", out);
	}
	if (freer && !text_is(finding, "rule", "stuck-teardown")) {
		fprintf(out, "\n%s by task %" PRId64 ":\n",
			get_bool(freer, "finished") ? "Freed" : "Being destroyed",
			get_int(freer, "pid"));
		print_stack(out, get(stacks, "free"), " ");
	}
}

struct columns {
	int64_t pids[MAX_COLUMNS];
	int count;
};

/* Tasks past the limit share the last column, and their steps name them. */
static int column_of(struct columns *columns, int64_t pid)
{
	for (int i = 0; i < columns->count; i++)
		if (columns->pids[i] == pid)
			return i;
	if (columns->count < MAX_COLUMNS)
		columns->pids[columns->count++] = pid;
	return columns->count - 1;
}

static int print_heading(FILE *out, const json_object *finding, int64_t pid)
{
	json_object *known[] = { get(finding, "task"), get(finding, "freed_by"),
				 get(get(finding, "object"), "owner") };

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (known[i] && get_int(known[i], "pid") == pid)
			return print_task(out, known[i]);
	return fprintf(out, "task %" PRId64, pid);
}

static void print_timeline(FILE *out, const json_object *finding)
{
	json_object *history = get(finding, "history"), *step;
	int64_t omitted = get_int(finding, "history_omitted");
	struct columns columns = {};
	int used = COLUMN;

	if (!length_of(history))
		return;
	for_each_item(step, history)
		column_of(&columns, get_int(step, "pid"));
	fprintf(out, "\nTimeline:\n%16s", "");
	for (int i = 0; i < columns.count; i++) {
		fprintf(out, "%*s", used < COLUMN ? COLUMN - used : i > 0, "");
		used = print_heading(out, finding, columns.pids[i]);
	}
	fputc('\n', out);

	for_each_item(step, history) {
		int column = column_of(&columns, get_int(step, "pid"));

		fprintf(out, " [%12.6f] %*s", get_seconds(step, "time"), column * COLUMN, "");
		print_step(out, step);
		if (columns.pids[column] != get_int(step, "pid"))
			fprintf(out, " (task %" PRId64 ")", get_int(step, "pid"));
		fputc('\n', out);
		if (!step_index && omitted)
			fprintf(out, "%16s(%" PRId64 " steps not kept)\n", "", omitted);
	}
}

static void print_holders(FILE *out, const json_object *finding)
{
	json_object *holder;

	if (text_is(finding, "rule", "stuck-teardown")) {
		fprintf(out,
			get_bool(finding, "ended") ?
				"\nIt took %.1f s.\n" :
			get_bool(finding, "began_before_trace") ?
				"\nIt began before the trace, and has taken at least %.1f s.\n" :
				"\nIt has taken %.1f s so far.\n",
			get_seconds(finding, "seconds"));
		text_render_holder_list(out, finding);
		return;
	}
	for_each_item(holder, get(finding, "holders")) {
		fputs(get(finding, "waited") ? " At the gate, " : " At the free, ", out);
		print_task(out, holder);
		fputs(" had not finished with its ", out);
		print_field(out, holder, "function");
		fputs("().\n", out);
	}
}

static void print_kernel_report(FILE *out, const json_object *finding)
{
	json_object *report = get(finding, "kernel_report");

	if (!report)
		return;
	fprintf(out, "\nThe kernel's log has the whole report, at [%12.6f]:\n ",
		get_seconds(finding, "time"));
	print_field(out, report, "summary");
	fputc('\n', out);
	if (text_is(finding, "tied_by", "address"))
		fputs(" An address in it lies in the object above, which may be only a bystander.\n",
		      out);
	else if (get(finding, "tied_by"))
		fputs(" The task was inside a call on the object above.\n", out);
}

static void print_action(FILE *out, const json_object *finding)
{
	fputs("\nAction: ", out);
	print_field(out, finding, "action");
	if (text_is(finding, "action", "refused"))
		fputs("; the call returned without touching the object", out);
	else if (text_is(finding, "action", "contained"))
		fputs("; this access was not stopped, but the process's rdma_cm commands now fail",
		      out);
	else if (text_is(finding, "action", "leaked"))
		fprintf(out, "; it was still in use after %.3f s, and stays allocated",
			get_seconds(finding, "waited"));
	else if (text_is(finding, "action", "delayed"))
		fprintf(out, "; the teardown waited %.3f s, until %s",
			get_seconds(finding, "waited"),
			get_bool(finding, "cut_short") ? "the trace ended and let it go on" :
							 "it was safe");
	else
		fputs("; nothing was stopped", out);
	fputs(".\n", out);
	if (get(finding, "would_be")) {
		fputs("With --enforce on the patched modules, it would have been ", out);
		print_field(out, finding, "would_be");
		fputs(".\n", out);
	}
}

void text_render_finding(FILE *out, const json_object *finding)
{
	const struct rule_advice *advice = advice_for_finding(finding);

	fputs(RULER "BUG: rdmalife: ", out);
	print_field(out, finding, "rule");
	fputs(" in ", out);
	print_place(out, get(finding, "at"));
	fputs("\nTask ", out);
	print_task(out, get(finding, "task"));
	fprintf(out, " %s\n", advice->what);
	print_object(out, get(finding, "object"));
	print_stacks(out, finding);
	print_timeline(out, finding);
	print_holders(out, finding);
	print_kernel_report(out, finding);
	print_action(out, finding);
	if (get_bool(finding, "after_loss"))
		fputs("The tracer had missed something by then, so the timeline may have gaps.\n",
		      out);
	fputs("Next step:\n", out);
	print_wrapped(out, advice->next);
	if (advice->corrupts &&
	    (text_is(finding, "action", "reported") || text_is(finding, "action", "contained") ||
	     get_bool(finding, "cut_short")))
		print_wrapped(out, "Memory may now be corrupt: save this report and reboot.");
	if (get(finding, "key")) {
		fputs(KEY_LABEL " ", out);
		print_field(out, finding, "key");
		fputc('\n', out);
	}
	fputs(RULER, out);
}
