/* SPDX-License-Identifier: GPL-2.0 */
/* A shared receive queue: struct ib_srq. Posting to it is the data path, and has no probe. */
#ifndef RDMALIFE_PROBES_SRQ_H
#define RDMALIFE_PROBES_SRQ_H

/* Its number in enum rdma_restrack_type. */
#define SRQ_RESTRACK 7
#define SRQ_TRAITS (TRAIT_SLOW_TO_MAKE | TRAIT_ONE_DESTROYER)

/* clang-format off */
#define SRQ_PROBES(X)										\
	X(ib_core, ib_create_srq_user,  SRQ, CREATE,   RET, 0)					\
	X(ib_core, ib_modify_srq,       SRQ, CALL,     ARG(0), 0)				\
	X(ib_core, ib_query_srq,        SRQ, CHECK,    ARG(0), 0)				\
	X(ib_core, ib_create_qp_kernel, SRQ, CHECK,    OPTIONAL(FIELD(1, ib_qp_init_attr___with_srq, srq)), 0) \
	X(ib_core, ib_destroy_srq_user, SRQ, TRY_FREE, ARG(0), 0)
/* clang-format on */

#endif
