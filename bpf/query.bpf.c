// SPDX-License-Identifier: GPL-2.0
/* Questions that the loader puts to the kernel. A program that cannot tell leaves the answer. */
#include "inside.h"

/* 0 for preempt=none, 1 for voluntary, more for the modes that preempt kernel code. */
SEC("syscall")
int preempt_mode(struct query *query)
{
	char name[] = "preempt_dynamic_mode";
	__u64 address = 0;
	int mode;

	if (!bpf_kallsyms_lookup_name(name, sizeof(name), 0, &address) &&
	    !bpf_probe_read_kernel(&mode, sizeof(mode), (void *)address))
		query->answer = mode;
	return 0;
}

/*
 * How far the monotonic clock is ahead of the scheduler's, which stamps the kernel's log, plus
 * the time since the caller last got the CPU.
 */
SEC("syscall")
int clock_offset(struct query *query)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (bpf_core_field_exists(task->sched_info.last_arrival))
		query->answer = (__s64)(bpf_ktime_get_ns() - task->sched_info.last_arrival);
	return 0;
}

SEC("syscall")
int teardown_goes_on(struct query *query)
{
	query->answer =
		still_inside(&shared.teardowns[bounded(query->teardown, MAX_TEARDOWNS)].call);
	return 0;
}
