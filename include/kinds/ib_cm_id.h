/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An id of the InfiniBand connection manager: struct cm_id_private. The listeners that rdma_cm's
 * ids share are not followed.
 */
#ifndef RDMALIFE_PROBES_IB_CM_ID_H
#define RDMALIFE_PROBES_IB_CM_ID_H

#define IB_CM_ID_TRAITS TRAIT_ONE_DESTROYER

/* clang-format off */
#define IB_CM_ID_PROBES(X)									\
	X(ib_cm, ib_create_cm_id,     IB_CM_ID, CREATE,  RET, 0)				\
	X(ib_cm, cm_process_work,     IB_CM_ID, PUBLISH, requested_id(hit), 0)			\
	X(ib_cm, ib_cm_listen,        IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_send_cm_req,      IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_send_cm_rep,      IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_send_cm_rtu,      IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_send_cm_dreq,     IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_send_cm_drep,     IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_send_cm_rej,      IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_send_cm_mra,      IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_send_cm_sidr_req, IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_send_cm_sidr_rep, IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_cm_notify,        IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, ib_cm_init_qp_attr,  IB_CM_ID, CHECK,   ARG(0), 0)				\
	X(ib_cm, cm_destroy_id,       IB_CM_ID, FREE,    ARG(0), shared_listener(hit))
/* clang-format on */

#endif
