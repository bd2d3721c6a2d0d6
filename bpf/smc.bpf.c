// SPDX-License-Identifier: GPL-2.0
/* Probes in smc. They are kprobes, because fentry would keep the module from being unloaded. */
#define BY_KPROBE
#include "probe.h"

static __always_inline bool looks_alive(const struct hit *hit)
{
	__u64 node = hit->address + OFFSET(smc_ib_device, list);

	if (hit->kind == KIND_SMC_LINK_GROUP)
		return READ_NUMBER(hit->address, smc_link_group, refcnt.refs.counter) > 0 &&
		       is_list(hit->address + OFFSET(smc_link_group, sndbufs));
	/* smc_ib_remove_dev() begins by taking the device off the list. */
	return READ_POINTER(node, list_head, next) != node && is_list(node);
}

static __always_inline __u64 name_of(const struct hit *hit)
{
	if (hit->kind == KIND_SMC_LINK_GROUP)
		return 0;
	return READ_POINTER(hit->address, smc_ib_device, ibdev) + OFFSET(ib_device, name);
}

static __always_inline __u64 code_of(const struct hit *hit)
{
	return PT_REGS_IP((struct pt_regs *)hit->ctx);
}

static __always_inline bool still_referenced(const struct hit *hit)
{
	return false;
}

static __always_inline __u64 object_size(void)
{
	return bpf_core_type_size(struct smc_ib_device);
}

/* The probes see neither the creation nor the free of an SMC-D link group. */
static __always_inline __u64 over_rdma(__u64 group)
{
	return READ_NUMBER(group, smc_link_group, is_smcd) == true ? NO_OBJECT : group;
}

/* The device that a handshake picked earlier, which nothing has kept for it. */
static __always_inline __u64 chosen_device(const struct hit *hit)
{
	if (READ_NUMBER(ARG(0), smc_link_group, smc_version) == SMC_V2)
		return FIELD(3, smc_init_info, smcrv2.ib_dev_v2);
	return FIELD(3, smc_init_info, ib_dev);
}

SMC_PROBES(AS_PROGRAMS)
GATE_PROGRAM(1 << KIND_SMC_IB_DEVICE, 0, 0)
