/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a completion queue. */
#ifndef RDMALIFE_KINDS_CQ_H
#define RDMALIFE_KINDS_CQ_H

#include "rdma_types.h"

/* clang-format off */
struct ib_cq { unsigned int cqe_used; atomic_t usecnt; struct rdma_restrack_entry res; } CO_RE;
struct ib_qp_init_attr { struct ib_cq *send_cq; } CO_RE;
/* clang-format on */

static __always_inline bool cq_looks_alive(const struct hit *hit)
{
	return READ_NUMBER(hit->address, ib_cq, res.type) == CQ_RESTRACK &&
	       READ_NUMBER(hit->address, ib_cq, res.valid) == true;
}

/* ib_free_cq() only warns of a CQ that is in use, and does not free it. */
static __always_inline __u32 cq_in_use(const struct hit *hit)
{
	const struct record *record = find_record(hit->address, KIND_CQ);

	if (record && (__u32)record->state >= STATE_FREED && !cq_looks_alive(hit))
		return 0;
	return READ_NUMBER(hit->address, ib_cq, usecnt.counter) ||
			       READ_NUMBER(hit->address, ib_cq, cqe_used) ?
		       FACT_NOT_NOW :
		       0;
}

static const struct kind_facts cq_facts = {
	.looks_alive = cq_looks_alive,
};

#endif
