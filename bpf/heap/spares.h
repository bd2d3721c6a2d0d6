/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel skips a program that is already running on the CPU, and an interrupt often allocates
 * or frees on top of a task that is doing the same. So each such hook has two programs, and the
 * spare deals with the calls that the first was not run for. A task that is preempted in a program
 * keeps it busy too, so on such kernels the busiest hooks have reserves between those two.
 */
#ifndef RDMALIFE_HEAP_SPARES_H
#define RDMALIFE_HEAP_SPARES_H

#include "state.h"

/*
 * A hook's programs get one context, which is on the stack, and so is no other call's meanwhile. The
 * program that deals with the call leaves that as its mark, and the last takes the mark away.
 */
static __always_inline __u64 *place_of_mark(__u64 mark)
{
	return &heap.marks[bounded(ADDRESS_HASH(mark) >> (64 - MARK_BITS), 1 << MARK_BITS)];
}

/* A mark that was lost would have its call dealt with twice, so one that is in the way is moved. */
static __always_inline __u64 *second_place_of(__u64 mark)
{
	return &heap.moved_marks[bounded(ADDRESS_HASH(mark) >> (64 - 2 * MARK_BITS), 1 << MARK_BITS)];
}

static __always_inline void leave_mark(__u64 mark)
{
	__u64 *place = place_of_mark(mark), other = *place;

	/* It is in its second place before it leaves the first. The loser of a race goes there too. */
	if (other && other != mark)
		*second_place_of(other) = other;
	if (__sync_val_compare_and_swap(place, other, mark) != other)
		*second_place_of(mark) = mark;
}

static __always_inline bool has_mark(__u64 *place, __u64 mark, bool take)
{
	return (take ? __sync_val_compare_and_swap(place, mark, 0) : *place) == mark;
}

static __always_inline bool is_left_to_me(void *ctx, __u32 pair, bool is_last)
{
	__u64 mark = as_number(ctx);

	if (has_mark(place_of_mark(mark), mark, is_last) || has_mark(second_place_of(mark), mark, is_last) ||
	    shared.phase < PHASE_TRACING)
		return false;
	__sync_fetch_and_add(&heap.rescued[pair], 1);
	if (!is_last)
		leave_mark(mark);
	return true;
}

#define STAND_IN(section, name, suffix, is_last)              \
	SEC(section)                                          \
	int name##suffix(__u64 *ctx)                          \
	{                                                     \
		if (is_left_to_me(ctx, PAIR_##name, is_last)) \
			on_##name(ctx);                       \
		return 0;                                     \
	}

/* Defines the programs NAME and NAME_spare, which call on_NAME(). */
#define PAIR(section, name)                     \
	SEC(section)                            \
	int name(__u64 *ctx)                    \
	{                                       \
		leave_mark(as_number(ctx)); \
		on_##name(ctx);                 \
		return 0;                       \
	}                                       \
	STAND_IN(section, name, _spare, true)

#define RESERVES(section, name)                   \
	STAND_IN(section, name, _reserve1, false) \
	STAND_IN(section, name, _reserve2, false)

#endif
