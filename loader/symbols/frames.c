// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "symbols/frames.h"
#include "util/diag.h"
#include "util/files.h"

/* A call to the tracer sits within this many bytes of a function's start. */
#define PROLOGUE 16
#define STACK_TRIES 30

struct frame {
	char function[128];
	char module[64];
	unsigned long offset, size;
};

static void parse_frame(const char *line, struct frame *frame)
{
	char *rest;

	*frame = (struct frame){};
	if (!strncmp(line, "[<0>] ", 6))
		line += 6;
	snprintf(frame->function, sizeof(frame->function), "%.*s", (int)strcspn(line, "+ \n"),
		 line);
	line += strcspn(line, "+ \n");
	if (*line != '+')
		return;
	frame->offset = strtoul(line + 1, &rest, 16);
	if (*rest == '/')
		frame->size = strtoul(rest + 1, &rest, 16);
	if (!strncmp(rest, " [", 2))
		snprintf(frame->module, sizeof(frame->module), "%.*s",
			 (int)strcspn(rest + 2, "] \n"), rest + 2);
}

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static bool is_tracer(const struct frame *frame, const json_object *last)
{
	/* With net.core.bpf_jit_kallsyms off, BPF code has no names. */
	return starts_with(frame->function, "bpf_prog_") ||
	       starts_with(frame->function, "bpf_trampoline_") ||
	       starts_with(frame->function, "bpf_get_stack") ||
	       starts_with(frame->function, "bpf_trace_run") ||
	       (!last && !strcmp(frame->module, "rdmalife_hooks")) ||
	       (get_int(last, "offset") <= PROLOGUE && starts_with(frame->function, "0x"));
}

json_object *frames_parse(const char *lines)
{
	json_object *frames = new_array(), *last = NULL;
	bool after_tracer = false;
	struct frame frame;

	for (const char *line = lines; *line; line += strcspn(line, "\n"), line += *line == '\n') {
		bool twin;

		parse_frame(line, &frame);
		/* A function with an fexit program shows on both sides of its trampoline. */
		twin = after_tracer && frame.offset <= PROLOGUE &&
		       text_is(last, "function", frame.function);
		after_tracer = is_tracer(&frame, last);
		if (after_tracer || twin || !*frame.function)
			continue;

		last = append(frames, new_object());
		set_text(last, "function", frame.function);
		set_int(last, "offset", (int64_t)frame.offset);
		set_int(last, "size", (int64_t)frame.size);
		set_text(last, "module", frame.module);
	}
	return frames;
}

/*
 * The kernel does not unwind a runnable task past a kretprobe. A whole stack never ends in a
 * module, so a task whose stack does gets a moment to sleep again.
 */
json_object *frames_of_task(unsigned int pid)
{
	char text[8192];

	for (int tries = 0;; tries++) {
		json_object *frames;

		read_file(text, sizeof(text), "/proc/%u/stack", pid);
		frames = frames_parse(text);
		if (tries == STACK_TRIES || !get(item_at(frames, length_of(frames) - 1), "module"))
			return frames;
		json_object_put(frames);
		usleep(1000);
	}
}

bool frame_is_in(const json_object *frame, const char *function)
{
	const char *name = get_text(frame, "function");
	size_t length = strcspn(function, ".");

	return length && strcspn(name, ".") == length && !strncmp(name, function, length);
}

bool frame_is_outsider(const json_object *frame)
{
	static const char *const core[] = { "",		 "ib_core", "ib_cm",	"iw_cm",
					    "ib_uverbs", "rdma_cm", "rdma_ucm", "rdmalife_hooks" };

	for (size_t i = 0; i < ARRAY_SIZE(core); i++)
		if (text_is(frame, "module", core[i]))
			return false;
	return true;
}

json_object *frames_in_module(const json_object *frames)
{
	json_object *frame;

	for_each_item(frame, frames)
		if (get(frame, "module"))
			return frame;
	return NULL;
}

json_object *frames_outsider(const json_object *frames)
{
	json_object *frame;

	for_each_item(frame, frames)
		if (frame_is_outsider(frame))
			return frame;
	return NULL;
}

json_object *frames_find(const json_object *frames, const char *function)
{
	json_object *frame;

	for_each_item(frame, frames)
		if (frame_is_in(frame, function))
			return frame;
	return NULL;
}
