// SPDX-License-Identifier: GPL-2.0
/* Probes in ib_core: an ib_device, its QPs, CQs and netdevs, and smc's data for it. */
#include "probe.h"
#include "netdev.h"

#define RESTRACK_CQ ((__s64)bpf_core_enum_value(enum rdma_restrack_type, RDMA_RESTRACK_CQ))

/* A handle to a shared XRC QP is not tracked, but the QP behind it is. */
static __always_inline bool qp_looks_alive(__u64 handle)
{
	__u64 qp = READ_POINTER(handle, ib_qp, real_qp);

	return READ_NUMBER(qp, ib_qp, res.valid) && READ_POINTER(qp, ib_qp, real_qp) == qp &&
	       is_list(qp + OFFSET(ib_qp, rdma_mrs));
}

static __always_inline bool looks_alive(const struct hit *hit)
{
	if (hit->kind == KIND_NET_DEVICE)
		return netdev_looks_alive(hit->address);
	if (hit->kind == KIND_QP)
		return qp_looks_alive(hit->address);
	if (hit->kind == KIND_CQ)
		return READ_NUMBER(hit->address, ib_cq, res.type) == RESTRACK_CQ &&
		       READ_NUMBER(hit->address, ib_cq, res.valid) == true;
	return hit->kind == KIND_IB_DEVICE &&
	       READ_NUMBER(hit->address, ib_device, dev.kobj.kref.refcount.refs.counter) > 0 &&
	       is_list(hit->address + OFFSET(ib_device, event_handler_list));
}

static __always_inline __u64 name_of(const struct hit *hit)
{
	if (hit->kind == KIND_NET_DEVICE)
		return hit->address + OFFSET(net_device, name);
	if (hit->kind == KIND_QP || hit->kind == KIND_CQ)
		return 0;
	/* The rows for an smc_ib_device have its ib_device as their first argument. */
	return (hit->kind == KIND_IB_DEVICE ? hit->address : ARG(0)) + OFFSET(ib_device, name);
}

static __always_inline __u64 code_of(const struct hit *hit)
{
	return 0;
}

static __always_inline bool still_referenced(const struct hit *hit)
{
	return false;
}

/* Every way of making a CQ ends by handing it to the resource tracker. */
static __always_inline __u64 tracked_cq(const struct hit *hit)
{
	return MEMBER_NUMBER(0, rdma_restrack_entry, type) == RESTRACK_CQ ? OUTER(0, ib_cq, res) :
									    NO_OBJECT;
}

/* ib_free_cq() then only warns. */
static __always_inline __u32 cq_in_use(const struct hit *hit)
{
	const struct record *record = find_record(hit->address, KIND_CQ);

	if (record && (__u32)record->state >= STATE_FREED && !looks_alive(hit))
		return 0;
	return READ_NUMBER(hit->address, ib_cq, usecnt.counter) ||
			       READ_NUMBER(hit->address, ib_cq, cqe_used) ?
		       FACT_NOT_NOW :
		       0;
}

static __always_inline __u64 gid_netdev(__u64 rcu_head)
{
	return READ_POINTER(rcu_head - OFFSET(roce_gid_ndev_storage, callback_head),
			    roce_gid_ndev_storage, ndev);
}

/* smc_ib_add_dev() does not return its new object. From here it is seen during smc's init too. */
static __always_inline __u64 smc_client_data(const struct hit *hit)
{
	char name[8];

	bpf_probe_read_kernel_str(name, sizeof(name), (void *)FIELD(1, ib_client, name));
	return bpf_strncmp(name, sizeof(name), "smc_ib") ? NO_OBJECT : ARG(2);
}

/* Freed memory is reused by other types, so a pointer into it counts only in smc's own worker. */
static __always_inline __u64 smc_worker_device(__u64 pointer)
{
	struct task_site key = { (__u32)bpf_get_current_pid_tgid(),
				 SITE(smc_ib_port_event_work, SMC_IB_DEVICE) };
	struct extent *device = bpf_map_lookup_elem(&returning, &key);

	if (!device || pointer - device->address >= device->size ||
	    !READ_POINTER(bpf_get_current_task(), task_struct, rethooks.first))
		return NO_OBJECT;
	return device->address;
}

DEVICE_PROBES(AS_PROGRAMS)
/* These gates are in rxe. */
GATE_PROGRAM(1 << KIND_IB_DEVICE | 1 << KIND_NET_DEVICE | 1 << KIND_QP | 1 << KIND_CQ, 0, 0)
