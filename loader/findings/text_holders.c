// SPDX-License-Identifier: GPL-2.0
/* Live objects and holders as text. */
#include <inttypes.h>

#include "findings/print.h"
#include "findings/text.h"

static void pad(FILE *out, int used, int width)
{
	fprintf(out, "%*s", used < width ? width - used : 1, "");
}

static void print_column(FILE *out, const json_object *object, const char *key, int width)
{
	pad(out, print_field(out, object, key) ?: fprintf(out, "-"), width);
}

static void print_detail(FILE *out, const json_object *object, const char *key, const char *label)
{
	if (!*get_text(object, key))
		return;
	fputs(label, out);
	print_field(out, object, key);
}

static void print_details(FILE *out, const json_object *object)
{
	print_detail(out, object, "name", " ");
	print_detail(out, object, "qp_type", " ");
	if (get(object, "number"))
		fprintf(out, " #%" PRId64, get_int(object, "number"));
	print_detail(out, object, "source", " ");
	print_detail(out, object, "destination", " to ");
	print_detail(out, object, "controller", " of ");
	if (get(object, "netns"))
		fprintf(out, " in netns %" PRId64, get_int(object, "netns"));
}

void text_render_object_heading(FILE *out)
{
	fprintf(out, "%-15s%-19s%-10s%-16s%-10s%-22s %s\n", "KIND", "ADDRESS", "DEVICE", "STATE",
		"AGE", "OWNER", "DETAILS");
}

void text_render_object(FILE *out, const json_object *object)
{
	const json_object *owner = get(object, "owner");

	print_column(out, object, "kind", 15);
	print_column(out, object, "address", 19);
	print_column(out, object, "device", 10);
	print_column(out, object, "state", 16);
	pad(out,
	    get(object, "age") ? fprintf(out, "%.1f s", get_seconds(object, "age")) :
				 fprintf(out, "?"),
	    10);
	if (get_int(owner, "pid") && !get(owner, "module"))
		pad(out, print_task(out, owner), 22);
	else
		print_column(out, owner, "module", 22);
	print_details(out, object);
	fputc('\n', out);
}

static void print_heading(FILE *out, const json_object *holder, size_t rank)
{
	fprintf(out, "%2zu. %" PRId64 " ", rank, get_int(holder, "count"));
	print_field(out, holder, "kind");
	print_detail(out, holder, "state", ", ");
	if (get(holder, "age"))
		fprintf(out, ", %s%.1f s old", get_int(holder, "count") > 1 ? "up to " : "",
			get_seconds(holder, "age"));
	if (get_bool(holder, "late"))
		fputs(", made after the teardown began", out);
	fputs(get_bool(holder, "blocking") ? "  <- the teardown waits for this\n" : "\n", out);
}

static void print_holder(FILE *out, const json_object *holder, size_t rank)
{
	json_object *event, *task = get(holder, "task");

	print_heading(out, holder, rank);
	fputs("    ", out);
	print_owner(out, get(holder, "owner"));
	if (get(holder, "device")) {
		fputs(get(holder, "address") && get_int(holder, "count") > 1 ? "    One of them: " :
									       "    Which: ",
		      out);
		print_field(out, holder, "device");
		print_detail(out, holder, "address", " ");
		print_details(out, holder);
		fputc('\n', out);
	}
	for_each_item(event, get(holder, "events")) {
		fprintf(out, "    %-12s [%12.6f] ",
			event_index ? "" : "Last events:", get_seconds(event, "time"));
		print_field(out, event, "cm_event");
		fputc('\n', out);
	}
	if (length_of(get(holder, "stack"))) {
		fputs("    Taken at:\n", out);
		print_stack(out, get(holder, "stack"), "     ");
	}
	if (task) {
		fputs("    Task ", out);
		print_task(out, task);
		fputs(" is in it, at:\n", out);
		print_stack(out, get(task, "stack"), "     ");
	}
	print_detail(out, holder, "advice", "    To do: ");
	fputc('\n', out);
}

static void print_notes(FILE *out, const json_object *notes, const char *label)
{
	json_object *text;

	for_each_item(text, notes) {
		fputs(label, out);
		print_text(out, json_object_get_string(text) ?: "");
		fputs(".\n", out);
	}
}

void text_render_holder_list(FILE *out, const json_object *answer)
{
	json_object *holder;

	fputs(length_of(get(answer, "holders")) ? "Holders:\n" : "No holder was found.\n", out);
	for_each_item(holder, get(answer, "holders"))
		print_holder(out, holder, holder_index + 1);
	if (get(answer, "references"))
		fprintf(out, "References: %" PRId64 ", of which %" PRId64 " unexplained.\n",
			get_int(answer, "references"), get_int(answer, "unexplained"));
	print_notes(out, get(answer, "unknown"), "Not known: ");
	print_notes(out, get(answer, "gaps"), "Could not read ");
}

void text_render_holders(FILE *out, const json_object *answer)
{
	const json_object *object = get(answer, "object"), *teardown = get(answer, "teardown");

	print_field(out, object, "kind");
	print_details(out, object);
	print_detail(out, object, "address", " at ");
	if (!teardown) {
		print_detail(out, object, "state", " is ");
		fputs("; no removal is waiting.\n", out);
	} else {
		fputs(" is being removed by ", out);
		print_task(out, teardown);
		if (get(teardown, "seconds"))
			fprintf(out, ", for %.1f s now", get_seconds(teardown, "seconds"));
		fputs(":\n", out);
		print_stack(out, get(teardown, "stack"), " ");
	}
	text_render_holder_list(out, answer);
}
