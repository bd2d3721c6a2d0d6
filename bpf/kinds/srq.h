/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a shared receive queue. */
#ifndef RDMALIFE_KINDS_SRQ_H
#define RDMALIFE_KINDS_SRQ_H

#include "rdma_types.h"

/* clang-format off */
struct ib_srq { struct ib_device *device; struct rdma_restrack_entry res; } CO_RE;
struct ib_qp_init_attr___with_srq { struct ib_srq *srq; } CO_RE;
/* clang-format on */

static __always_inline bool srq_looks_alive(const struct hit *hit)
{
	return resource_looks_alive(hit->address + OFFSET(ib_srq, res), SRQ_RESTRACK,
				    READ_POINTER(hit->address, ib_srq, device));
}

static const struct kind_facts srq_facts = {
	.looks_alive = srq_looks_alive,
};

#endif
