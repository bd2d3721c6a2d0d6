/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Knowing a stack again without unwinding it, which would be most of the tracer's cost.
 *
 * A return address decides the size of its function's frame, and so where the next return address
 * is. Two stacks are thus the same if they have the same words in those places. A path's marks are
 * all the places where one of its return addresses was found: the true ones, and dead copies. A
 * mark that differs on a later visit of the same stack was a copy, and is dropped. A path on which
 * some frame has no mark, as behind a frame of varying size, is always unwound.
 */
#ifndef RDMALIFE_PATHS_H
#define RDMALIFE_PATHS_H

#include "hit.h"
#include "stack.h"

#define NR_WAYS 4
/* Deeper stacks are always unwound. */
#define MAX_DEPTH 4096

static __always_inline struct path *path_at(__u64 key, __u32 way)
{
	__u32 index = (key * NR_WAYS + way) % NR_PATHS;

	return bpf_map_lookup_elem(&paths, &index);
}

struct walk_marks {
	struct path *path;
	const struct frames *frames;
	__u64 slot;
	__u64 wanted; /* a bit for each frame */
};

/* The buffer has the stack's first words, as far as the path reaches or it has room. */
__noinline int marks_hold(const struct path *path, const struct buffer *buffer, __u64 slot)
{
	__u32 count;

	if (!path || !buffer)
		return false;
	count = path->nr_marks;
	for (__u32 i = 0; i < MAX_MARKS && i < count; i++) {
		__u64 offset = path->offsets[i];

		if (path->values[i] != (offset < WINDOW_WORDS ?
						buffer->words[offset] :
						read_word(slot + offset * sizeof(__u64))))
			return false;
	}
	return count;
}

/* Returns the id of the stack above the slot, or 0. One read costs as much as twelve more words. */
__noinline __u64 recognise_path(struct buffer *buffer, __u64 key, __u64 slot)
{
	__u64 reach = 0, size, depth = (stack_top() - slot) / sizeof(__u64);
	const struct path *ways[NR_WAYS];

#pragma unroll
	for (__u32 way = 0; way < NR_WAYS; way++) {
		ways[way] = path_at(key, way);
		if (!ways[way])
			return 0;
		if (ways[way]->key == key && ways[way]->reach > reach && ways[way]->reach <= depth)
			reach = ways[way]->reach;
	}
	size = reach < WINDOW_WORDS ? reach : WINDOW_WORDS;
	size = (bounded(size - 1, WINDOW_WORDS) + 1) * sizeof(__u64);
	if (!buffer || !reach || bpf_probe_read_kernel(buffer->words, size, (void *)slot))
		return 0;
#pragma unroll
	for (__u32 way = 0; way < NR_WAYS; way++) {
		const volatile struct path *path = ways[way];
		__u64 version = path->version, stack = path->stack;

		if (path->key == key && !(version & 1) && path->reach <= reach &&
		    marks_hold(ways[way], buffer, slot) && path->version == version)
			return stack;
	}
	return 0;
}

/* Returns a bit for each frame with this address. */
__noinline __u64 frames_with(const struct frames *frames, __u64 address)
{
	__u64 found = 0;

	for (int i = 0; frames && i < MAX_FRAMES; i++) {
		__u64 difference = frames->address[i] ^ address;

		/* Without a branch, which would double the verifier's work for each frame. */
		barrier_var(difference);
		difference |= -difference;
		barrier_var(difference);
		found |= (~difference >> 63) << i;
	}
	return found;
}

static __always_inline long keep_mark(struct walk_marks *walk, __u64 offset, __u64 value)
{
	__u64 frames = frames_with(walk->frames, value) & walk->wanted;
	struct path *path = walk->path;
	__u64 i = bounded(path->nr_marks, MAX_MARKS);

	if (frames) {
		path->offsets[i] = offset;
		path->values[i] = value;
		path->marked |= frames;
		path->reach = offset + 1;
		path->nr_marks++;
	}
	return 0;
}

static long find_mark(__u64 word, struct walk_marks *walk)
{
	return keep_mark(walk, word, read_word(walk->slot + word * sizeof(__u64)));
}

static long confirm_mark(__u64 i, struct walk_marks *walk)
{
	__u64 offset, value;

	i = bounded(i, MAX_MARKS);
	offset = walk->path->offsets[i];
	value = walk->path->values[i];
	return read_word(walk->slot + offset * sizeof(__u64)) == value ?
		       keep_mark(walk, offset, value) :
		       0;
}

/* The way that has this stack, else a vacant one. Taking one over is rare, as learning is dear. */
static __always_inline struct path *place_path(__u64 key, __u64 stack)
{
	__u32 random = bpf_get_prandom_u32();
	struct path *place = random % 32 ? NULL : path_at(key, random / 32 % NR_WAYS);

	for (__u32 way = 0; way < NR_WAYS; way++) {
		struct path *path = path_at(key, way);

		if (path && path->key == key && path->stack == stack)
			return path;
		if (path && !path->key)
			place = path;
	}
	return place;
}

/* The frames from the one in the slot outwards. The entry code follows from the frame before it. */
static __always_inline __u64 frames_to_mark(const struct frames *frames, __u64 slot)
{
	__u64 first = frames_with(frames, read_word(slot)), absent = frames_with(frames, 0);
	__u64 present = ~absent & ((1ULL << MAX_FRAMES) - 1);

	return (absent ? present >> 1 : present) & -(first & -first);
}

__noinline int learn_path(const struct frames *frames, __u64 key, __u64 slot, __u64 stack)
{
	struct walk_marks walk = { .path = place_path(key, stack), .frames = frames, .slot = slot };
	__u64 depth = stack_top() - slot, version;
	struct path *path = walk.path;
	__u32 old_marks;
	bool known;

	if (!frames || !path || depth > MAX_DEPTH)
		return 0;
	version = path->version & ~1ULL;
	if (__sync_val_compare_and_swap(&path->version, version, version + 1) != version)
		return 0;

	old_marks = path->nr_marks;
	/* One with no marks gets a new try now and then: a trampoline on it may only have moved. */
	known = path->key == key && path->stack == stack &&
		(old_marks || bpf_get_prandom_u32() % 256);
	path->key = key;
	path->stack = stack;
	path->nr_marks = 0;
	path->marked = 0;
	walk.wanted = frames_to_mark(frames, slot);
	if (known)
		bpf_loop(old_marks, confirm_mark, &walk, 0);
	else
		bpf_loop(depth / sizeof(__u64), find_mark, &walk, 0);
	if (path->nr_marks > MAX_MARKS || path->marked != walk.wanted)
		path->nr_marks = path->reach = 0;
	__sync_fetch_and_add(&path->version, 1);
	return 0;
}

/* The current stack, from a probe that has located its call. */
static __noinline __attribute__((unused)) __u64 stack_of_call(const struct hit *hit,
							      const struct use *call)
{
	__u64 key = hash_word(address_seed(hit->shared) + hit->site, call->return_address);
	struct loan loan;
	struct buffer *buffer = borrow_buffer(&loan);
	__u64 id;

	if (!buffer)
		return 0;
	id = recognise_path(buffer, key, call->return_slot);
	if (!id) {
		id = unwind(hit->ctx, &buffer->frames);
		if (id)
			learn_path(&buffer->frames, key, call->return_slot, id);
	}
	return_frames(&loan);
	return id;
}

#endif
