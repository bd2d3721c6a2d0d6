/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a memory region. */
#ifndef RDMALIFE_KINDS_MR_H
#define RDMALIFE_KINDS_MR_H

#include "rdma_types.h"

struct ib_mr {
	struct ib_device *device;
	struct rdma_restrack_entry res;
} CO_RE;

static __always_inline bool mr_looks_alive(const struct hit *hit)
{
	return resource_looks_alive(hit->address + OFFSET(ib_mr, res), MR_RESTRACK,
				    READ_POINTER(hit->address, ib_mr, device));
}

static const struct kind_facts mr_facts = {
	.looks_alive = mr_looks_alive,
};

#endif
