// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "checked.h"
#include "symbols/frames.h"
#include "util/hash.h"
#include "util/text.h"

/* A call to the tracer sits within this many bytes of a function's start. */
#define PROLOGUE 16

static struct frame parse_frame(struct pool *pool, const char *line)
{
	struct frame frame = {};
	char *rest;

	if (starts_with(line, "[<0>] "))
		line += 6;
	frame.function = pool_chars(pool, line, strcspn(line, "+ \n"));
	line += strcspn(line, "+ \n");
	if (*line != '+')
		return frame;
	frame.offset = (int64_t)strtoul(line + 1, &rest, 16);
	if (*rest == '/')
		frame.size = (int64_t)strtoul(rest + 1, &rest, 16);
	if (starts_with(rest, " ["))
		frame.module = pool_chars(pool, rest + 2, strcspn(rest + 2, "] \n"));
	return frame;
}

static bool is_tracer(const struct frame *frame, const struct frame *last)
{
	/* With net.core.bpf_jit_kallsyms off, BPF code has no names. */
	return is_listed(
		       "bpf_prog_* bpf_trampoline_* bpf_get_stack* bpf_trace_run* __bpf_trace_* __traceiter_*",
		       frame->function) ||
	       text_is(frame->module, CHECK_MODULE) ||
	       (!last->function && text_is(frame->module, "rdmalife_hooks")) ||
	       (last->offset <= PROLOGUE && starts_with(frame->function, "0x"));
}

const struct frame *frame_at(struct stack stack, size_t index)
{
	static const struct frame none;

	return index < stack.count ? &stack.all[index] : &none;
}

struct stack frames_parse(struct pool *pool, const char *lines)
{
	struct stack stack = {};
	bool after_tracer = false;

	for (const char *line = lines; *line; line += strcspn(line, "\n"), line += *line == '\n') {
		const struct frame *last = frame_at(stack, stack.count - 1);
		struct frame frame = parse_frame(pool, line);
		/* A function with an fexit program shows on both sides of its trampoline. */
		bool twin = after_tracer && frame.offset <= PROLOGUE &&
			    text_is(last->function, frame.function);

		after_tracer = is_tracer(&frame, last);
		if (!after_tracer && !twin && frame.function)
			*list_add(pool, &stack) = frame;
	}
	return stack;
}

bool frame_equals(const struct frame *one, const struct frame *other)
{
	return one->offset == other->offset && one->size == other->size &&
	       text_is(one->function, other->function) && text_is(one->module, other->module);
}

bool frames_equal(struct stack one, struct stack other)
{
	for (size_t i = 0; i < one.count; i++)
		if (!frame_equals(&one.all[i], frame_at(other, i)))
			return false;
	return one.count == other.count;
}

uint64_t frames_hash(uint64_t hash, struct stack stack)
{
	for_each(frame, stack)
		hash = hash_bytes(hash + frame->offset, frame->function, strlen(frame->function));
	return hash;
}

bool frame_is_in(const struct frame *frame, const char *function)
{
	size_t length = function ? strcspn(function, ".") : 0;

	return length && frame->function && strcspn(frame->function, ".") == length &&
	       !strncmp(frame->function, function, length);
}

bool frame_is_outsider(const struct frame *frame)
{
	return frame->module &&
	       !is_listed("ib_core ib_cm iw_cm ib_uverbs* rdma_cm rdma_ucm rdmalife_hooks",
			  frame->module);
}

const struct frame *frames_in_module(struct stack stack)
{
	for_each(frame, stack)
		if (frame->module)
			return frame;
	return NULL;
}

const struct frame *frames_outsider(struct stack stack)
{
	for_each(frame, stack)
		if (frame_is_outsider(frame))
			return frame;
	return NULL;
}

const struct frame *frames_find(struct stack stack, const char *function)
{
	for_each(frame, stack)
		if (frame_is_in(frame, function))
			return frame;
	return NULL;
}

const struct frame *frames_find_any(struct stack stack, const char *functions)
{
	char name[128];

	for_each(frame, stack) {
		snprintf(name, sizeof(name), "%s", frame->function ?: "");
		name[strcspn(name, ".")] = '\0';
		if (is_listed(functions, name))
			return frame;
	}
	return NULL;
}
