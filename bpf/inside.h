/* SPDX-License-Identifier: GPL-2.0 */
/* Proof that a task has not left a call. */
#ifndef RDMALIFE_INSIDE_H
#define RDMALIFE_INSIDE_H

#include "maps.h"

/*
 * Asks the task's stack whether the call is still going on. An exit can be lost without a trace:
 * attaching any program to a function cancels the fexit programs of the calls then inside it.
 */
__noinline int still_inside(const struct use *use)
{
	if (!use || !use->who || (__u32)READ(use->task, task_struct, pid) != use->pid ||
	    READ(use->task, task_struct, exit_state))
		return false;
	if (use->by_kprobe)
		return kretprobe_pending(use->task, use->return_slot);
	if (!READ(use->task, task_struct, on_cpu) &&
	    READ(use->task, task_struct, thread.sp) > use->return_slot)
		return false;
	return read_word(use->return_slot) == use->return_address;
}

#endif
