// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/frames.h"
#include "symbols/stacks.h"
#include "util/diag.h"

/* Kept as text, which is a twentieth the size of the parsed form. */
struct stack {
	__u64 id;
	char lines[];
};

struct stacks {
	void *tree;
	size_t count;
};

static int compare_ids(const void *a, const void *b)
{
	__u64 left = *(const __u64 *)a, right = *(const __u64 *)b;

	return (left > right) - (left < right);
}

struct stacks *stacks_new(void)
{
	return must(calloc(1, sizeof(struct stacks)));
}

void stacks_free(struct stacks *stacks)
{
	tdestroy(stacks->tree, free);
	free(stacks);
}

bool stacks_add(struct stacks *stacks, const struct stack_message *message)
{
	char lines[MAX_FRAMES * (FRAME_LEN + 1) + 1], *end = lines;
	struct stack *stack;

	if (tfind(&message->id, &stacks->tree, compare_ids))
		return true;
	if (stacks->count == MAX_STACKS)
		return false;

	for (__u32 i = 0; i < message->nr_frames && i < MAX_FRAMES; i++) {
		end = mempcpy(end, message->frames[i], strnlen(message->frames[i], FRAME_LEN));
		*end++ = '\n';
	}
	*end++ = '\0';
	stack = must(malloc(sizeof(*stack) + (end - lines)));
	stack->id = message->id;
	memcpy(stack->lines, lines, end - lines);
	must(tsearch(stack, &stacks->tree, compare_ids));
	stacks->count++;
	return true;
}

json_object *stacks_get(const struct stacks *stacks, __u64 id)
{
	struct stack **found = tfind(&id, &stacks->tree, compare_ids);

	return frames_parse(found ? (*found)->lines : "");
}
