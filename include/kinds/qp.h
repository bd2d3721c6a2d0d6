/* SPDX-License-Identifier: GPL-2.0 */
/* A queue pair: struct ib_qp. Posting work is the data path, and has no probe. */
#ifndef RDMALIFE_PROBES_QP_H
#define RDMALIFE_PROBES_QP_H

/* Its number in enum rdma_restrack_type. */
#define QP_RESTRACK 2
#define QP_TRAITS GATES_ANSWERED_IN(ib_core)

/* clang-format off */
#define QP_PROBES(X)										\
	X(ib_core, ib_create_qp_kernel, QP, CREATE,   RET, 0)					\
	X(ib_core, ib_create_qp_user,   QP, CREATE,   RET, FACT_ONE_PATH)			\
	X(ib_core, ib_modify_qp,        QP, CALL,     ARG(0), 0)				\
	X(ib_core, ib_drain_qp,         QP, DRAIN,    ARG(0), 0)				\
	X(ib_core, ib_query_qp,         QP, CHECK,    ARG(0), 0)				\
	X(ib_core, ib_destroy_qp_user,  QP, TRY_FREE, ARG(0), 0)
/* clang-format on */

#endif
