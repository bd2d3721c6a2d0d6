/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every probed function, as X(function, kind, role, object, facts). The BPF programs and the
 * loader's list are both made from these rows.
 *
 * "object" and "facts" are expressions that only BPF evaluates; bpf/probe.h has their terms.
 * "object" is evaluated again when the function returns, so in a role that has an exit it must
 * not read memory.
 */
#ifndef RDMALIFE_PROBES_H
#define RDMALIFE_PROBES_H

/* What a function does to its object, and so where its use of the object ends. */
enum role {
	ROLE_CREATE, /* returns a new object */
	ROLE_PUBLISH, /* is the first to be handed a new object */
	ROLE_CHECK, /* checked on entry only: it is brief, or lets go of the object itself */
	ROLE_CALL, /* uses it until it returns */
	ROLE_HANDOFF, /* the same, or until the event that it causes is delivered */
	ROLE_LOCKED, /* uses it until its ROLE_UNLOCK callee returns; the unlock follows */
	ROLE_UNLOCK,
	ROLE_HANDLER, /* delivers an event, and uses the object until it returns */
	ROLE_GET, /* returns it with a reference; in use until the task's ROLE_PUT */
	ROLE_PUT,
	ROLE_DESTROY, /* begins its destruction, and goes on to a ROLE_FREE function */
	ROLE_FREE, /* has freed it when it returns */
};

/* clang-format off */
#define NETDEV_PROBES(X)									\
	X(alloc_netdev_mqs,		NET_DEVICE, CREATE, RET, 0)				\
	X(unregister_netdevice_queue,	NET_DEVICE, CHECK,  ARG(0), 0)				\
	X(free_netdev,			NET_DEVICE, FREE,   ARG(0), netdev_freeing(hit))

/* ib_device_get_by_netdev() and ib_device_put() are left out: rxe calls them for every packet. */
#define DEVICE_PROBES(X)									\
	X(_ib_alloc_device,		IB_DEVICE, CREATE, RET, 0)				\
	X(ib_register_device,		IB_DEVICE, CHECK,  ARG(0), 0)				\
	X(ib_query_port,		IB_DEVICE, CALL,   ARG(0), 0)				\
	X(__ib_alloc_pd,		IB_DEVICE, CALL,   ARG(0), 0)				\
	X(ib_unregister_device,		IB_DEVICE, CHECK,  ARG(0), 0)				\
	X(ib_unregister_device_and_put,	IB_DEVICE, CHECK,  ARG(0), 0)				\
	X(ib_unregister_device_queued,	IB_DEVICE, CHECK,  ARG(0), 0)				\
	X(ib_dealloc_device,		IB_DEVICE, CHECK,  ARG(0), 0)				\
	X(ib_device_release,		IB_DEVICE, FREE,   OUTER(0, ib_device, dev), 0)		\
	X(ib_device_set_netdev,		NET_DEVICE, CHECK, OPTIONAL(ARG(1)), 0)			\
	X(add_modify_gid,		NET_DEVICE, CHECK, OPTIONAL(FIELD(1, ib_gid_attr, ndev)), 0) \
	X(put_gid_ndev,			NET_DEVICE, CHECK, gid_netdev(ARG(0)), 0)		\
	X(rdma_copy_src_l2_addr,	NET_DEVICE, CHECK, ARG(1), 0)				\
	X(ib_set_client_data,		SMC_IB_DEVICE, PUBLISH, smc_client_data(hit), 0)	\
	X(ib_query_port,		SMC_IB_DEVICE, CHECK, smc_worker_device(ARG(2)), 0)

#define CMA_PROBES(X)										\
	X(__rdma_create_id,		CM_ID, CREATE,	RET, created_id(hit))			\
	X(rdma_destroy_id,		CM_ID, DESTROY,	ARG(0), handler_lock(hit))		\
	X(_destroy_id,			CM_ID, FREE,	ARG(0), 0)				\
	X(cma_cm_event_handler,		CM_ID, HANDLER,	ARG(0), FIELD(1, rdma_cm_event, event))	\
	X(rdma_bind_addr,		CM_ID, CALL,	ARG(0), 0)				\
	X(rdma_listen,			CM_ID, CALL,	ARG(0), unfinished_bind(hit))		\
	X(rdma_create_qp,		CM_ID, CALL,	ARG(0), 0)				\
	X(rdma_destroy_qp,		CM_ID, CALL,	ARG(0), 0)				\
	X(rdma_set_ib_path,		CM_ID, CALL,	ARG(0), 0)				\
	X(rdma_leave_multicast,		CM_ID, CALL,	ARG(0), 0)				\
	X(rdma_lock_handler,		CM_ID, CALL,	ARG(0), 0)				\
	X(rdma_resolve_addr,		CM_ID, HANDOFF,	ARG(0), 0)				\
	X(rdma_resolve_route,		CM_ID, HANDOFF,	ARG(0), 0)				\
	X(rdma_accept,			CM_ID, HANDOFF,	ARG(0), 0)				\
	X(rdma_reject,			CM_ID, HANDOFF,	ARG(0), 0)				\
	X(rdma_disconnect,		CM_ID, HANDOFF,	ARG(0), 0)				\
	X(rdma_join_multicast,		CM_ID, HANDOFF,	ARG(0), 0)				\
	X(rdma_connect,			CM_ID, LOCKED,	ARG(0), 0)				\
	X(rdma_connect_ece,		CM_ID, LOCKED,	ARG(0), 0)				\
	X(rdma_connect_locked,		CM_ID, UNLOCK,	ARG(0), 0)				\
	X(rdma_accept_ece,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_unlock_handler,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_notify,			CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_init_qp_attr,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_reject_msg,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_consumer_reject_data,	CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_iw_cm_id,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_get_service_id,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_read_gids,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_set_service_type,	CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_set_ack_timeout,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_set_min_rnr_timer,	CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_set_reuseaddr,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_set_afonly,		CM_ID, CHECK,	ARG(0), 0)				\
	X(rdma_res_to_id,		CM_ID, CHECK,	OUTER(0, rdma_id_private, res), 0)	\
	X(cma_bind_port,		CM_ID, CHECK,	ARG(1), 0)				\
	X(addr_handler,			CM_ID, CHECK,	ARG(3), 0)				\
	X(cma_work_handler,		CM_ID, CHECK,	FIELD(0, cma_work, id), 0)		\
	X(cma_ib_handler,		CM_ID, CHECK,	FIELD(0, ib_cm_id, context), 0)		\
	X(cma_iw_handler,		CM_ID, CHECK,	FIELD(0, iw_cm_id, context), 0)		\
	X(cma_netevent_work_handler,	CM_ID, CHECK,	OUTER(0, rdma_cm_id, net_work), 0)

#define UCMA_PROBES(X)										\
	X(ucma_alloc_ctx,		UCMA_CTX, CREATE, RET, 0)				\
	X(ucma_get_ctx,			UCMA_CTX, GET,	  RET, 0)				\
	X(ucma_put_ctx,			UCMA_CTX, PUT,	  ARG(0), 0)				\
	X(ucma_event_handler,		UCMA_CTX, CHECK,  FIELD(0, rdma_cm_id, context), 0)	\
	X(ucma_close_id,		UCMA_CTX, CHECK,  OUTER(0, ucma_context, close_work), 0) \
	X(ucma_destroy_private_ctx,	UCMA_CTX, FREE,	  ARG(0), 0)

#define SMC_PROBES(X)										\
	X(smc_ib_remove_dev,		SMC_IB_DEVICE, FREE,  ARG(1), 0)			\
	X(smc_ib_port_event_work,	SMC_IB_DEVICE, CALL,  OUTER(0, smc_ib_device, port_event_work), 0) \
	X(smc_ib_global_event_handler,	SMC_IB_DEVICE, CHECK, OUTER(0, smc_ib_device, event_handler), 0) \
	X(smc_ib_setup_per_ibdev,	SMC_IB_DEVICE, CHECK, ARG(0), 0)			\
	X(smc_ib_determine_gid,		SMC_IB_DEVICE, CHECK, ARG(0), 0)			\
	X(smcr_port_add,		SMC_IB_DEVICE, CHECK, ARG(0), 0)			\
	X(smcr_port_err,		SMC_IB_DEVICE, CHECK, ARG(0), 0)

#define ALL_PROBES(X) \
	NETDEV_PROBES(X) DEVICE_PROBES(X) CMA_PROBES(X) UCMA_PROBES(X) SMC_PROBES(X)

#define SITE(function, kind) SITE_##function##_##kind
#define AS_SITE(function, kind, ...) SITE(function, kind),
enum site {
	ALL_PROBES(AS_SITE)
	/* These are inlined, and are seen through a watchpoint. */
	SITE_dev_hold,
	SITE_dev_put,
	NR_SITES
};
/* clang-format on */

#endif
