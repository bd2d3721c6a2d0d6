// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "findings/print.h"
#include "util/escape.h"

#define WIDTH 78

int print_text(FILE *out, const char *text)
{
	char *safe = escape_for_terminal(text);
	int length = fprintf(out, "%s", safe);

	free(safe);
	return length;
}

int print_field(FILE *out, const json_object *object, const char *key)
{
	return print_text(out, get_text(object, key));
}

int print_task(FILE *out, const json_object *task)
{
	int length = print_field(out, task, "comm");

	return length + fprintf(out, "%s%" PRId64, length ? "/" : "", get_int(task, "pid"));
}

void print_place(FILE *out, const json_object *frame)
{
	print_field(out, frame, "function");
	fprintf(out, "+0x%" PRIx64 "/0x%" PRIx64, (uint64_t)get_int(frame, "offset"),
		(uint64_t)get_int(frame, "size"));
}

static void print_source(FILE *out, const json_object *place)
{
	if (!get(place, "file"))
		return;
	fputc(' ', out);
	print_field(out, place, "file");
	fprintf(out, ":%" PRId64, get_int(place, "line"));
}

void print_frame(FILE *out, const json_object *frame)
{
	print_place(out, frame);
	print_source(out, frame);
	if (*get_text(frame, "module")) {
		fputs(" [", out);
		print_field(out, frame, "module");
		fputc(']', out);
	}
}

int print_step(FILE *out, const json_object *step)
{
	int length = print_field(out, step, "op");

	length += fprintf(out, " ");
	return length + print_field(out, step, get(step, "cm_event") ? "cm_event" : "function");
}

void print_owner(FILE *out, const json_object *owner)
{
	bool task = get_int(owner, "pid"), module = *get_text(owner, "module");

	fputs("Owner: ", out);
	if (module) {
		fputs("module ", out);
		print_field(out, owner, "module");
	}
	if (task) {
		fputs(module ? ", for process " : "process ", out);
		print_task(out, owner);
		fputs(" (cgroup ", out);
		if (!print_field(out, owner, "cgroup_path"))
			fprintf(out, "%" PRId64, get_int(owner, "cgroup"));
		fprintf(out, ", netns %" PRId64 ")", get_int(owner, "netns"));
	}
	fputs(task || module ? "\n" : "unknown\n", out);
}

void print_stack(FILE *out, const json_object *frames, const char *indent)
{
	json_object *frame, *call;

	if (!length_of(frames))
		fprintf(out, "%s(the stack was lost)\n", indent);
	for_each_item(frame, frames) {
		for_each_item(call, get(frame, "inlined")) {
			fputs(indent, out);
			print_field(out, call, "function");
			print_source(out, call);
			fputs(" [inline]\n", out);
		}
		fputs(indent, out);
		print_frame(out, frame);
		fputc('\n', out);
	}
}

void print_wrapped(FILE *out, const char *text)
{
	size_t column = 0;

	while (*text) {
		size_t word = strcspn(text, " ");

		if (column && column + 1 + word > WIDTH) {
			fputc('\n', out);
			column = 0;
		}
		fprintf(out, " %.*s", (int)word, text);
		column += 1 + word;
		text += word + strspn(text + word, " ");
	}
	fputc('\n', out);
}
