/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel skips an fentry or fexit program that is already running on the CPU. Where the kernel
 * is preemptible, a task that is preempted inside one so hides every other task's calls. There the
 * loader attaches each program twice, and the spare deals with what the first was not run for.
 */
#ifndef RDMALIFE_TURNS_H
#define RDMALIFE_TURNS_H

#include "maps.h"

/* One run of a program. */
struct run {
	void *ctx;
	__u32 pid, program;
};

/*
 * Both programs get one context, which tells a task's call from that of an interrupt on top of it.
 * It is a kernel address, so the token is never 0, which a vacant place has.
 */
static __always_inline __u64 turn_token(const struct run *run)
{
	return as_number(run->ctx) ^ ((__u64)run->pid << 32 | run->program);
}

static __always_inline __u64 *turn_place(const struct run *run)
{
	return &shared.turns[bounded(run->pid * 257 + run->program, NR_TURNS)];
}

/* Tells the spare that this call is dealt with: in its place if that is free, else in a map. */
static __always_inline bool take_turn(const struct run *run)
{
	__u64 token = turn_token(run);
	__u64 old = __sync_val_compare_and_swap(turn_place(run), 0, token);

	return !old || old == token || !bpf_map_update_elem(&handled, &token, &token, BPF_ANY);
}

static __always_inline bool turn_was_taken(const struct run *run)
{
	__u64 token = turn_token(run), *place = turn_place(run);

	if (*place != token)
		return !bpf_map_delete_elem(&handled, &token);
	*place = 0;
	return true;
}

/* Out of line, so that it takes no register from a program that has no spare. */
static __noinline __attribute__((unused)) int settle_turn(void *ctx, __u32 program)
{
	struct run run = { ctx, (__u32)bpf_get_current_pid_tgid(), program };

	if (shared.phase == PHASE_ATTACHING)
		return false;
	if (settings.copy == COPY_FIRST)
		return take_turn(&run);
	if (turn_was_taken(&run))
		return false;
	__sync_fetch_and_add(&shared.rescued, 1);
	return true;
}

/* Whether this program should deal with this call. A spare must be told even of an idle one. */
static __always_inline bool my_turn(void *ctx, __u32 program)
{
	return settings.copy == COPY_ONLY || settle_turn(ctx, program);
}

#endif
