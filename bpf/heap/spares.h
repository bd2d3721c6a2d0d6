/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel skips a program that is already running on the CPU, and an interrupt often allocates
 * or frees on top of a task that is doing the same. So each such hook has two programs, and the
 * spare deals with the calls that the first was not run for. A task that is preempted in a program
 * keeps it busy too, so on such kernels, and beside the checked modules, the busiest hooks have
 * reserves between those two. The hook on frees always has one.
 */
#ifndef RDMALIFE_HEAP_SPARES_H
#define RDMALIFE_HEAP_SPARES_H

#include "state.h"

/* clang-format off */
struct task_struct___stack { void *stack; } CO_RE;
/* clang-format on */

#define LARGEST_STACK 65536ULL

/* The order in which a hook's programs run. */
enum turn {
	TURN_FIRST,
	TURN_reserve1,
	TURN_reserve2,
	TURN_spare,
};

/*
 * A hook's programs get one context, which is on the stack, and so is no other call's meanwhile. A
 * call is known by the low 44 bits of that address, and by its hook. One that has been dealt with
 * has a mark: the call, with the turn of the last program that ran in the lowest bits, and the
 * CPU's epoch in the highest. The spare takes the mark away.
 *
 * An epoch ends whenever a CPU leaves a mark from another stack than the last time.
 */
#define ONE_EPOCH (1ULL << 48)
#define TURN_OF(mark) ((mark)&7)
#define CALL_OF(mark) ((mark) & (ONE_EPOCH - 8))
#define CALL_AT(ctx, pair) CALL_OF(as_number(ctx) * NR_PAIRS + 8ULL * (pair))
#define EPOCH_OF(mark) ((mark) & -ONE_EPOCH)
#define PLACE_OF(call, n) \
	(&heap.marks[n]   \
		    [bounded(ADDRESS_HASH(call) >> (64 - ((n) + 1) * MARK_BITS), 1 << MARK_BITS)])

#define LAST_MARK (heap.last_marks[bpf_get_smp_processor_id() % NR_MARKING_CPUS][0])

/* A mark that was lost would have its call dealt with twice, so each has a second place. */
static __always_inline void leave_mark(__u64 call, enum turn turn)
{
	__u64 *place = PLACE_OF(call, 0), other = *place;
	__u64 *last = &LAST_MARK, before = *last, mark = EPOCH_OF(before) + call + turn;

	if (before - mark + LARGEST_STACK * NR_PAIRS >= 2 * LARGEST_STACK * NR_PAIRS)
		mark += ONE_EPOCH;
	*last = mark;
	if (other && CALL_OF(other) != call)
		*PLACE_OF(CALL_OF(other), 1) = other;
	if (__sync_val_compare_and_swap(place, other, mark) != other)
		*PLACE_OF(call, 1) = mark;
}

/*
 * Returns the call's mark, or 0. One of this turn or a later one is left from an earlier call,
 * whose spare was skipped.
 */
static __always_inline __u64 pass_mark_on(__u64 *place, __u64 call, enum turn turn)
{
	__u64 mark = *place;
	bool is_ours = TURN_OF(mark) < turn;

	if (CALL_OF(mark) != call)
		return 0;
	__sync_val_compare_and_swap(
		place, mark, is_ours && turn != TURN_spare ? mark - TURN_OF(mark) + turn : 0);
	return is_ours ? mark : 0;
}

/*
 * An interrupt on top of the spare leaves a mark behind, and a later one can have the same context.
 * Only nested interrupts can come between an interrupt's programs, and those share its stack. So
 * its own mark is of the current epoch. That is not true of a task's.
 */
static __always_inline bool is_outdated(__u64 mark, void *ctx)
{
	return EPOCH_OF(mark ^ LAST_MARK) && settings.nr_cpus <= NR_MARKING_CPUS &&
	       as_number(ctx) - READ_POINTER(bpf_get_current_task(), task_struct___stack, stack) >=
		       LARGEST_STACK;
}

static __always_inline bool is_left_to(enum turn turn, void *ctx, __u32 pair)
{
	__u64 call = CALL_AT(ctx, pair);
	__u64 mark = pass_mark_on(PLACE_OF(call, 0), call, turn) ?:
			     pass_mark_on(PLACE_OF(call, 1), call, turn);

	if ((mark && !is_outdated(mark, ctx)) || shared.phase < PHASE_TRACING)
		return false;
	__sync_fetch_and_add(&heap.rescued[pair], 1);
	if (turn != TURN_spare)
		leave_mark(call, turn);
	return true;
}

#define STAND_IN(section, name, turn)                          \
	SEC(section)                                           \
	int name##_##turn(__u64 *ctx)                          \
	{                                                      \
		if (is_left_to(TURN_##turn, ctx, PAIR_##name)) \
			on_##name(ctx);                        \
		return 0;                                      \
	}

/* Defines the programs NAME and NAME_spare, which call on_NAME(). */
#define PAIR(section, name)                                        \
	SEC(section)                                               \
	int name(__u64 *ctx)                                       \
	{                                                          \
		leave_mark(CALL_AT(ctx, PAIR_##name), TURN_FIRST); \
		on_##name(ctx);                                    \
		return 0;                                          \
	}                                                          \
	STAND_IN(section, name, spare)

#define RESERVES(section, name)           \
	STAND_IN(section, name, reserve1) \
	STAND_IN(section, name, reserve2)

#endif
