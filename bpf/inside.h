/* SPDX-License-Identifier: GPL-2.0 */
/* Proof that a task has not left a call. */
#ifndef RDMALIFE_INSIDE_H
#define RDMALIFE_INSIDE_H

#include "hit.h"

/*
 * Most calls end with nobody asking who made them, so their return address is not read. The word
 * below it, which points into the function itself, is as good a proof.
 */
static __always_inline bool leaves_caller_unread(enum role role)
{
	return (role == ROLE_CALL || role == ROLE_HANDOFF || role == ROLE_UNLOCK) &&
	       !trampolines_may_jump();
}

/* The return address of a call that is still going on. */
static __always_inline __u64 caller_of(const struct use *use)
{
	return !use->by_kprobe && leaves_caller_unread(use->role) ? read_word(use->return_slot) :
								    use->return_address;
}

/*
 * A task that calls one function twice from one place has the same return address in the same slot
 * both times, so only the object tells the two calls apart.
 */
static __always_inline bool call_is_on(const struct use *use, __u64 object)
{
	const struct saved_argument *argument =
		&shared.site_argument[bounded(use->site, MAX_SITES)];
	struct task_site key = { use->pid, use->site };
	const struct extent *latest;

	if (object == NO_OBJECT)
		return true;
	if (!use->by_kprobe)
		return !argument->depth ||
		       read_word(use->return_slot - argument->depth) == object + argument->offset;
	latest = bpf_map_lookup_elem(&returning, &key);
	return latest && latest->address == object;
}

/*
 * Asks the task's stack whether the call is still going on, and on this object. An exit can be lost
 * without a trace: attaching any program to a function cancels the fexit programs of the calls then
 * inside it. A ROLE_DESTROY call saves no argument; destroyer_is_inside() makes up for that.
 */
__noinline int still_inside(const struct use *use, __u64 object)
{
	if (!use || !use->who || READ_NUMBER(use->task, task_struct, pid) != use->pid ||
	    READ_NUMBER(use->task, task_struct, exit_state) || !call_is_on(use, object))
		return false;
	if (use->by_kprobe)
		return kretprobe_pending(use->task, use->return_slot);
	if (!READ_NUMBER(use->task, task_struct, on_cpu) &&
	    (__u64)READ_NUMBER(use->task, task_struct, thread.sp) > use->return_slot)
		return false;
	if (leaves_caller_unread(use->role))
		return is_entry_of(use->return_address,
				   read_word(use->return_slot - sizeof(__u64)));
	return read_word(use->return_slot) == use->return_address;
}

#endif
