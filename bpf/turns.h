/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel skips an fentry or fexit program that is already running on the CPU. Where the kernel
 * is preemptible, a task that is preempted inside one so hides every other task's calls. There the
 * loader attaches each program twice, and the spare deals with what the first was not run for.
 */
#ifndef RDMALIFE_TURNS_H
#define RDMALIFE_TURNS_H

#include "maps.h"

/*
 * Both programs get one context, which tells a task's call from that of an interrupt on top of it.
 * It is a kernel address, so the token is never 0, which a vacant place has.
 */
static __always_inline __u64 turn_token(const struct hit *hit, __u32 program)
{
	return as_number(hit->ctx) ^ ((__u64)hit->pid << 32 | program);
}

static __always_inline __u64 *turn_place(__u32 pid, __u32 program)
{
	return &shared.turns[bounded(pid * 257 + program, NR_TURNS)];
}

/* Tells the spare that this call is dealt with: in its place if that is free, else in a map. */
static __always_inline bool take_turn(const struct hit *hit, __u32 program)
{
	__u64 token = turn_token(hit, program);
	__u64 old = __sync_val_compare_and_swap(turn_place(hit->pid, program), 0, token);

	return !old || old == token || !bpf_map_update_elem(&handled, &token, &token, BPF_ANY);
}

static __always_inline bool turn_was_taken(const struct hit *hit, __u32 program)
{
	__u64 token = turn_token(hit, program), *place = turn_place(hit->pid, program);

	if (*place != token)
		return !bpf_map_delete_elem(&handled, &token);
	*place = 0;
	return true;
}

/* What one run of a program has found out, for the rest of its rows. */
struct turn {
	__u64 ids;
	bool asked, mine;
};

static __always_inline bool settle_turn(const struct hit *hit, enum copy copy)
{
	__u32 program = hit->site << 1 | hit->at_exit;

	if (copy == COPY_ONLY)
		return shared.phase == PHASE_TRACING;
	if (shared.phase == PHASE_ATTACHING)
		return false;
	if (copy == COPY_FIRST && !take_turn(hit, program))
		return false;
	if (copy == COPY_SPARE) {
		if (turn_was_taken(hit, program))
			return false;
		__sync_fetch_and_add(&shared.rescued, 1);
	}
	return shared.phase == PHASE_TRACING;
}

/* Whether this program should deal with this call. A spare must be told even of an idle one. */
static __always_inline bool my_turn(struct hit *hit, struct turn *turn, bool idle)
{
	enum copy copy = settings.copy;

	if (idle && copy == COPY_ONLY)
		return false;
	if (!turn->asked)
		turn->ids = bpf_get_current_pid_tgid();
	hit->pid = (__u32)turn->ids;
	hit->tgid = turn->ids >> 32;
	if (!turn->asked)
		turn->mine = settle_turn(hit, copy);
	turn->asked = true;
	return turn->mine;
}

#endif
