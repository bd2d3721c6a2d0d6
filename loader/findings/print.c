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

int print_place(FILE *out, const json_object *frame)
{
	int length = print_field(out, frame, "function");

	return length + fprintf(out, "+0x%" PRIx64 "/0x%" PRIx64,
				(uint64_t)get_int(frame, "offset"),
				(uint64_t)get_int(frame, "size"));
}

int print_frame(FILE *out, const json_object *frame)
{
	int length = print_place(out, frame);

	if (*get_text(frame, "module")) {
		length += fprintf(out, " [");
		length += print_field(out, frame, "module");
		length += fprintf(out, "]");
	}
	return length;
}

int print_step(FILE *out, const json_object *step)
{
	int length = print_field(out, step, "op");

	length += fprintf(out, " ");
	return length + print_field(out, step, get(step, "cm_event") ? "cm_event" : "function");
}

void print_stack(FILE *out, const json_object *frames, const char *indent)
{
	json_object *frame;

	if (!length_of(frames))
		fprintf(out, "%s(the stack was lost)\n", indent);
	for_each_item(frame, frames) {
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
