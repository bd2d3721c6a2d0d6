/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a queue pair. */
#ifndef RDMALIFE_KINDS_QP_H
#define RDMALIFE_KINDS_QP_H

#include "rdma_types.h"

struct ib_qp {
	struct list_head rdma_mrs;
	struct ib_qp *real_qp;
	struct rdma_restrack_entry res;
} CO_RE;

/* A handle to a shared XRC QP is not tracked, but the QP behind it is. */
static __always_inline bool qp_looks_alive(const struct hit *hit)
{
	__u64 qp = READ_POINTER(hit->address, ib_qp, real_qp);

	return READ_NUMBER(qp, ib_qp, res.valid) && READ_POINTER(qp, ib_qp, real_qp) == qp &&
	       is_list(qp + OFFSET(ib_qp, rdma_mrs));
}

static const struct kind_facts qp_facts = {
	.looks_alive = qp_looks_alive,
};

#endif
