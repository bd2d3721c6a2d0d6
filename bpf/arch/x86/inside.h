/* SPDX-License-Identifier: GPL-2.0 */
/* Noting where a call's frame is, and proving later that its task has not left it. */
#ifndef RDMALIFE_ARCH_X86_INSIDE_H
#define RDMALIFE_ARCH_X86_INSIDE_H

#include "frames.h"
#include "maps.h"

/*
 * Most calls end with nobody asking who made them, so their return address is not read. The word
 * below it, which points into the function itself, is as good a proof.
 */
static __always_inline bool leaves_caller_unread(enum role role)
{
	return (role == ROLE_CALL || role == ROLE_HANDOFF || role == ROLE_UNLOCK) &&
	       !trampolines_may_jump();
}

/* Notes where the probed function is. */
static __always_inline void note_site(const struct hit *hit)
{
	__u64 *known = &shared.site_address[bounded(hit->site, MAX_SITES)];
#ifdef BY_KPROBE
	__u64 function = PT_REGS_IP((struct pt_regs *)hit->ctx);
#else
	__u64 function = traced_function(hit->ctx);
#endif

	if (*known != function)
		*known = function;
}

/* Notes where the trampoline of an fentry probe has saved the object, for call_is_on(). */
static __always_inline void note_argument(const struct hit *hit, __u64 return_slot)
{
	struct saved_argument *known = &shared.site_argument[bounded(hit->site, MAX_SITES)];
	__u32 depth = return_slot - as_number(hit->ctx);

	if (known->depth == depth)
		return;
	known->offset = read_word(as_number(hit->ctx)) - hit->address;
	barrier();
	known->depth = depth;
}

/* The trampoline of a function with no fexit program has a shorter frame. */
static __always_inline bool has_no_exit(enum role role)
{
	return !acts_at_exit(role);
}

static __always_inline void locate(const struct hit *hit, struct use *use)
{
#ifdef BY_KPROBE
	use->return_slot = PT_REGS_SP((struct pt_regs *)hit->ctx);
	use->return_address = read_word(use->return_slot);
#else
	use->return_slot = trampoline_return_slot(hit->ctx);
	if (leaves_caller_unread(hit->role))
		use->return_address = traced_function(hit->ctx);
	else if (has_no_exit(hit->role) || trampolines_may_jump())
		use->return_address = find_caller(traced_function(hit->ctx), &use->return_slot);
	else
		use->return_address = read_word(use->return_slot);
	if (hit->role != ROLE_CREATE && !has_no_exit(hit->role) && !(hit->facts & FACT_INDIRECT))
		note_argument(hit, use->return_slot);
#endif
	if (hit->role != ROLE_CREATE && hit->role != ROLE_PUBLISH)
		use->task = bpf_get_current_task();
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
