/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a protection domain. */
#ifndef RDMALIFE_KINDS_PD_H
#define RDMALIFE_KINDS_PD_H

#include "rdma_types.h"

/* clang-format off */
struct ib_pd { struct ib_device *device; struct rdma_restrack_entry res; } CO_RE;
struct ib_qp___in_pd { struct ib_pd *pd; } CO_RE;
struct ib_mr___in_pd { struct ib_pd *pd; } CO_RE;
struct ib_srq___in_pd { struct ib_pd *pd; } CO_RE;
/* clang-format on */

static __always_inline bool pd_looks_alive(const struct hit *hit)
{
	return resource_looks_alive(hit->address + OFFSET(ib_pd, res), PD_RESTRACK,
				    READ_POINTER(hit->address, ib_pd, device));
}

static const struct kind_facts pd_facts = {
	.looks_alive = pd_looks_alive,
};

#endif
