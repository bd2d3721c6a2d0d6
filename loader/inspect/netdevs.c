// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <bpf/libbpf.h>

#include "inspect/netdevs.h"
#include "inspect/tasks.h"

enum {
	NETREG_REGISTERED = 1,
	NETREG_UNREGISTERING,
	NETREG_UNREGISTERED
};

#define TASK_RUNNING 0
#define TASK_UNINTERRUPTIBLE 2
/* netdev_run_todo()'s frame is this near to where its task sleeps, even with KASAN. */
#define STACK_WORDS 512

static bool is_going(struct memory *memory, __u64 netdev)
{
	__u64 state = field(memory, netdev, "vmlinux:net_device.reg_state");

	return state == NETREG_UNREGISTERING || state == NETREG_UNREGISTERED;
}

const char *netdev_state(struct memory *memory, __u64 netdev)
{
	if (field(memory, netdev, "vmlinux:net_device.reg_state") == NETREG_REGISTERED)
		return "registered";
	return is_going(memory, netdev) ? "removing" : "unregistered";
}

__u64 netdev_netns(struct memory *memory, __u64 netdev)
{
	return field(memory, netdev, "vmlinux:net_device.nd_net.net.ns.inum");
}

static unsigned int sum_per_cpu(struct memory *memory, __u64 netdev)
{
	__u64 offsets = memory_symbol(memory, "vmlinux", "__per_cpu_offset");
	__u64 counter = field(memory, netdev, "vmlinux:net_device.pcpu_refcnt");
	unsigned int sum = 0, share;

	for (int cpu = libbpf_num_possible_cpus() - 1; offsets && counter && cpu >= 0; cpu--) {
		memory_read(memory, counter + memory_word(memory, offsets + cpu * sizeof(__u64)),
			    &share, sizeof(share));
		sum += share;
	}
	return sum;
}

int netdev_references(struct memory *memory, __u64 netdev)
{
	/* Without CONFIG_PCPU_DEV_REFCNT there is one counter. */
	unsigned int count = field_exists(memory, "vmlinux:net_device.pcpu_refcnt") ?
				     sum_per_cpu(memory, netdev) :
				     field(memory, netdev, "vmlinux:net_device.dev_refcnt");

	return count ? (int)count - 1 : 0;
}

/* By then such a netdev is on one list only, and that list's head is on the task's stack. */
void add_waiting_netdevs(struct memory *memory, __u64 pid, __u64 task, struct entries *netdevs)
{
	__u64 head = field(memory, task, "vmlinux:task_struct.thread.sp"), first;
	/* Most words of a stack are no pointers. */
	unsigned int mark = memory_mark(memory);

	for (int i = 0; i < STACK_WORDS && memory_read(memory, head, &first, sizeof(first));
	     i++, head += sizeof(first)) {
		__u64 netdev = container(memory, first, "vmlinux:net_device.todo_list");
		struct entries list;

		if (field(memory, first, "vmlinux:list_head.prev") != head ||
		    !is_going(memory, netdev) ||
		    !is_linked(memory,
			       field_address(memory, netdev, "vmlinux:net_device.napi_list")))
			continue;
		memory_forgive(memory, mark);
		list = list_entries(memory, head, "vmlinux:net_device.todo_list");
		for_each_entry(entry, list)
			entries_add(netdevs, pid, entry->value);
		free(list.all);
		return;
	}
	memory_forgive(memory, mark);
}

struct entries all_netdevs(struct memory *memory)
{
	struct entries spaces = list_entries(
		memory, memory_symbol(memory, "vmlinux", "net_namespace_list"), "vmlinux:net.list");
	struct entries netdevs = {}, tasks = all_tasks(memory);

	for_each_entry(task, tasks) {
		__u64 state = field(memory, task->value, "vmlinux:task_struct.__state");

		if (task->value && (state == TASK_RUNNING || state == TASK_UNINTERRUPTIBLE))
			add_waiting_netdevs(memory, task->index, task->value, &netdevs);
	}
	for_each_entry(space, spaces) {
		struct entries own = list_entries(
			memory, field_address(memory, space->value, "vmlinux:net.dev_base_head"),
			"vmlinux:net_device.dev_list");

		for_each_entry(entry, own)
			entries_add(&netdevs, 0, entry->value);
		free(own.all);
	}
	free(spaces.all);
	free(tasks.all);
	return netdevs;
}
