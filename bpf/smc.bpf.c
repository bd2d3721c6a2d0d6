// SPDX-License-Identifier: GPL-2.0
/* Probes in smc. They are kprobes, because fentry would keep the module from being unloaded. */
#define BY_KPROBE
#include "probe.h"

static __always_inline bool looks_alive(const struct hit *hit)
{
	/* smc_ib_remove_dev() begins by taking the device off the list. */
	__u64 node = hit->address + OFFSET(smc_ib_device, list);

	return (__u64)READ(node, list_head, next) != node && is_list(node);
}

static __always_inline __u64 name_of(const struct hit *hit)
{
	return (__u64)READ(hit->address, smc_ib_device, ibdev) + OFFSET(ib_device, name);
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

SMC_PROBES(AS_PROGRAMS)
