/* SPDX-License-Identifier: GPL-2.0 */
/* The processes whose rdma_cm commands are refused. */
#ifndef RDMALIFE_CULPRIT_H
#define RDMALIFE_CULPRIT_H

#include "maps.h"

static __always_inline struct process current_process(void)
{
	__u64 task = bpf_get_current_task();

	return (struct process){ READ(task, task_struct, tgid),
				 READ(task, task_struct, group_leader, start_time) };
}

/*
 * Returns false in a kernel thread, and in an interrupt, where the task is a bystander. The
 * context tells which: since 6.13 a program's own variables may be on a stack of their own.
 */
static __always_inline bool contain_culprit(const void *ctx)
{
	struct process process = current_process();
	__u8 none = 0;

	if (READ(bpf_get_current_task(), task_struct, flags) & PF_KTHREAD ||
	    stack_top() - as_number(ctx) >= MAX_THREAD_SIZE)
		return false;
	return !bpf_map_update_elem(&contained, &process, &none, BPF_ANY);
}

#endif
