/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an SMC link group. */
#ifndef RDMALIFE_KINDS_SMC_LINK_GROUP_H
#define RDMALIFE_KINDS_SMC_LINK_GROUP_H

#include "rdma_types.h"

struct smc_link_group {
	struct delayed_work free_work;
	struct work_struct terminate_work;
	refcount_t refcnt;
	bool is_smcd;
	struct list_head sndbufs[1];
} CO_RE;

static __always_inline bool link_group_looks_alive(const struct hit *hit)
{
	return IS_COUNTED(hit->address, smc_link_group, refcnt, sndbufs);
}

/* The probes see neither the creation nor the free of an SMC-D link group. */
static __always_inline __u64 over_rdma(__u64 group)
{
	return READ_NUMBER(group, smc_link_group, is_smcd) == true ? NO_OBJECT : group;
}

static const struct kind_facts smc_link_group_facts = {
	.looks_alive = link_group_looks_alive,
	.code = probed_code,
};

#endif
