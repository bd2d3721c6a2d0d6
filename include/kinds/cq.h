/* SPDX-License-Identifier: GPL-2.0 */
/* A completion queue: struct ib_cq. Polling and completion handlers have no probe. */
#ifndef RDMALIFE_PROBES_CQ_H
#define RDMALIFE_PROBES_CQ_H

/* Its number in enum rdma_restrack_type. */
#define CQ_RESTRACK 1
#define CQ_TRAITS GATES_ANSWERED_IN(ib_core)

/* clang-format off */
#define CQ_PROBES(X)										\
	X(ib_core, rdma_restrack_add,      CQ, PUBLISH,  TRACKED(ib_cq, CQ_RESTRACK), 0)	\
	X(ib_core, rdma_set_cq_moderation, CQ, CALL,     ARG(0), 0)				\
	X(ib_core, ib_create_qp_kernel,    CQ, CHECK,    OPTIONAL(FIELD(1, ib_qp_init_attr, send_cq)), 0) \
	X(ib_core, ib_destroy_cq_user,     CQ, TRY_FREE, ARG(0), 0)				\
	X(ib_core, ib_free_cq,             CQ, FREE,     ARG(0), cq_in_use(hit))
/* clang-format on */

#endif
