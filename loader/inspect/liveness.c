// SPDX-License-Identifier: GPL-2.0
#include "inspect/containers.h"
#include "inspect/liveness.h"
#include "inspect/tasks.h"

/* A function's first call may come after an ENDBR instruction. */
#define ENDBR_SIZE 4

/*
 * Freed memory keeps its lists, but its counter has come down to zero. Memory that was poisoned or
 * reused has no list there.
 */
static bool is_counted(struct memory *memory, __u64 object, const char *counter, const char *list)
{
	return (int)field(memory, object, counter) > 0 &&
	       is_linked(memory, field_address(memory, object, list));
}

static bool id_lives(struct memory *memory, __u64 id)
{
	return is_counted(memory, id, "rdma_cm:rdma_id_private.refcount",
			  "rdma_cm:rdma_id_private.mc_list");
}

/* A context that has lost its device has no references, and is still in the table. */
static bool context_lives(struct memory *memory, __u64 context)
{
	return is_counted(memory, context, "rdma_ucm:ucma_context.ref",
			  "rdma_ucm:ucma_context.mc_list") ||
	       xarray_load(memory, memory_symbol(memory, "rdma_ucm", "ctx_table"),
			   field(memory, context, "rdma_ucm:ucma_context.id")) == context;
}

static bool device_lives(struct memory *memory, __u64 device)
{
	return is_counted(memory, device, "ib_core:ib_device.dev.kobj.kref",
			  "ib_core:ib_device.event_handler_list");
}

static bool smc_device_lives(struct memory *memory, __u64 device)
{
	__u64 node = field_address(memory, device, "smc:smc_ib_device.list");

	return memory_word(memory, node) != node && is_linked(memory, node);
}

/* free_netdev() clears the pointer to the hardware address. */
static bool netdev_lives(struct memory *memory, __u64 netdev)
{
	return field(memory, netdev, "vmlinux:net_device.dev_addr") &&
	       is_linked(memory, field_address(memory, netdev, "vmlinux:net_device.napi_list"));
}

static bool qp_lives(struct memory *memory, __u64 handle)
{
	__u64 qp = field(memory, handle, "ib_core:ib_qp.real_qp");

	return field(memory, qp, "ib_core:ib_qp.res.valid") == true &&
	       field(memory, qp, "ib_core:ib_qp.real_qp") == qp;
}

static bool cq_lives(struct memory *memory, __u64 cq)
{
	return field(memory, cq, "ib_core:ib_cq.res.valid") == true &&
	       device_lives(memory, field(memory, cq, "ib_core:ib_cq.device"));
}

static bool link_group_lives(struct memory *memory, __u64 group)
{
	return is_counted(memory, group, "smc:smc_link_group.refcnt", "smc:smc_link_group.sndbufs");
}

static const struct {
	const char *module;
	bool (*lives)(struct memory *memory, __u64 address);
} tests[NR_KINDS] = {
	[KIND_CM_ID] = { "rdma_cm", id_lives },
	[KIND_UCMA_CTX] = { "rdma_ucm", context_lives },
	[KIND_IB_DEVICE] = { "ib_core", device_lives },
	[KIND_SMC_IB_DEVICE] = { "smc", smc_device_lives },
	[KIND_NET_DEVICE] = { NULL, netdev_lives },
	[KIND_QP] = { "ib_core", qp_lives },
	[KIND_CQ] = { "ib_core", cq_lives },
	[KIND_SMC_LINK_GROUP] = { "smc", link_group_lives },
};

bool is_gone(struct memory *memory, enum kind kind, __u64 address)
{
	unsigned int mark = memory_mark(memory);
	bool gone = (tests[kind].module && !module_present(memory, tests[kind].module)) ||
		    !tests[kind].lives(memory, address);

	memory_forgive(memory, mark);
	return gone;
}

static bool frame_is_there(const struct history *history, const struct use *use, __u64 object)
{
	const struct saved_argument *argument =
		&history->shared->site_argument[use->site % MAX_SITES];
	struct memory *memory = history->memory;

	if (use->by_kprobe)
		return field(memory, use->task, "vmlinux:task_struct.rethooks.first");
	if (!field(memory, use->task, "vmlinux:task_struct.on_cpu") &&
	    field(memory, use->task, "vmlinux:task_struct.thread.sp") > use->return_slot)
		return false;
	if (argument->depth &&
	    memory_word(memory, use->return_slot - argument->depth) != object + argument->offset)
		return false;
	return memory_word(memory, use->return_slot) == use->return_address ||
	       memory_word(memory, use->return_slot - sizeof(__u64)) - use->return_address <=
		       ENDBR_SIZE;
}

bool call_goes_on(const struct history *history, const struct use *use, __u64 object)
{
	unsigned int mark = memory_mark(history->memory);
	bool inside = use->who && task_of_pid(history->memory, use->pid) == use->task &&
		      frame_is_there(history, use, object);

	/* The stack of a task that has just ended is unmapped. */
	memory_forgive(history->memory, mark);
	return inside;
}

bool has_drifted(const struct history *history, __u64 key, const struct record *record)
{
	return is_gone(history->memory, KEY_KIND(key), KEY_ADDRESS(key)) &&
	       !((__u32)record->state == STATE_DYING &&
		 call_goes_on(history, &record->destroyer, KEY_ADDRESS(key)));
}
