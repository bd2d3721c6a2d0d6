/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every probed function, as X(function, kind, role, object, facts). The BPF programs and the
 * loader's list are both made from these rows.
 *
 * "object" and "facts" are expressions that only BPF evaluates; bpf/probe.h has their terms.
 * "object" is evaluated again when the function returns, so in a role that has an exit it must
 * be the first argument or contain it, unless the probe is a kprobe. GATED says that the patched
 * modules have a use gate at the function's start.
 */
#ifndef RDMALIFE_PROBES_H
#define RDMALIFE_PROBES_H

/* What a function does to its object, and so where its use of the object ends. */
enum role {
	ROLE_CREATE, /* returns a new object */
	ROLE_PUBLISH, /* is the first to be handed a new object */
	ROLE_CHECK, /* checked on entry only: it is brief, is under a lock, or lets go itself */
	ROLE_CALL, /* uses it until it returns */
	ROLE_HANDOFF, /* the same, or until the event that it causes is delivered */
	ROLE_LOCKED, /* the same, or until its ROLE_UNLOCK callee returns; the unlock follows */
	ROLE_UNLOCK,
	ROLE_HANDLER, /* delivers an event, under the lock that a destruction takes first */
	ROLE_DESTROY, /* begins its destruction, and goes on to a ROLE_FREE function */
	ROLE_FREE, /* has freed it when it returns */
	ROLE_TRY_FREE, /* the same if it returns 0; else it has refused */
	ROLE_TEARDOWN, /* waits for its holders, and frees nothing itself */
};

/* clang-format off */
#define NETDEV_PROBES(X)									\
	X(alloc_netdev_mqs,		NET_DEVICE, CREATE, RET, 0)				\
	X(unregister_netdevice_queue,	NET_DEVICE, CHECK,  ARG(0), 0)				\
	X(dev_get_flags,		NET_DEVICE, CHECK,  ARG(0), 0)				\
	X(netif_get_flags,		NET_DEVICE, CHECK,  ARG(0), 0)				\
	X(netdev_run_todo,		NET_DEVICE, TEARDOWN, NO_OBJECT, 0)			\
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
	X(__ib_unregister_device,	IB_DEVICE, TEARDOWN, ARG(0), 0)				\
	X(remove_client_context,	IB_DEVICE, TEARDOWN, ARG(0), 0)				\
	X(ib_dealloc_device,		IB_DEVICE, CHECK,  ARG(0), 0)				\
	X(ib_device_release,		IB_DEVICE, FREE,   OUTER(0, ib_device, dev), 0)		\
	X(ib_device_set_netdev,		NET_DEVICE, CHECK, OPTIONAL(ARG(1)), 0)			\
	X(add_modify_gid,		NET_DEVICE, CHECK, OPTIONAL(FIELD(1, ib_gid_attr, ndev)), 0) \
	X(put_gid_ndev,			NET_DEVICE, CHECK, gid_netdev(ARG(0)), 0)		\
	X(rdma_copy_src_l2_addr,	NET_DEVICE, CHECK, ARG(1), 0)				\
	X(ib_create_qp_kernel,		QP, CREATE,   RET, 0)					\
	X(ib_create_qp_user,		QP, CREATE,   RET, 0)					\
	X(ib_modify_qp,			QP, CALL,     ARG(0), 0)				\
	X(ib_drain_qp,			QP, CALL,     ARG(0), 0)				\
	X(ib_query_qp,			QP, CHECK,    ARG(0), 0)				\
	X(ib_destroy_qp_user,		QP, TRY_FREE, ARG(0), 0)				\
	X(rdma_restrack_add,		CQ, PUBLISH,  tracked_cq(hit), 0)			\
	X(rdma_set_cq_moderation,	CQ, CALL,     ARG(0), 0)				\
	X(ib_create_qp_kernel,		CQ, CHECK,    OPTIONAL(FIELD(1, ib_qp_init_attr, send_cq)), 0) \
	X(ib_destroy_cq_user,		CQ, TRY_FREE, ARG(0), 0)				\
	X(ib_free_cq,			CQ, FREE,     ARG(0), cq_in_use(hit))			\
	X(ib_set_client_data,		SMC_IB_DEVICE, PUBLISH, smc_client_data(hit), 0)	\
	X(ib_query_port,		SMC_IB_DEVICE, CHECK, smc_worker_device(ARG(2)), 0)

#define CMA_PROBES(X)										\
	X(__rdma_create_id,		CM_ID, CREATE,	RET, created_id(hit))			\
	X(rdma_destroy_id,		CM_ID, DESTROY,	ARG(0), GATED | handler_lock(hit))	\
	X(_destroy_id,			CM_ID, FREE,	ARG(0), in_id_table(hit))		\
	X(cma_cm_event_handler,		CM_ID, HANDLER,	ARG(0), MEMBER_NUMBER(1, rdma_cm_event, event))	\
	X(rdma_bind_addr,		CM_ID, CALL,	ARG(0), GATED)				\
	X(rdma_listen,			CM_ID, CALL,	ARG(0), GATED | unfinished_bind(hit))	\
	X(rdma_create_qp,		CM_ID, CALL,	ARG(0), GATED)				\
	X(rdma_destroy_qp,		CM_ID, CALL,	ARG(0), GATED)				\
	X(rdma_set_ib_path,		CM_ID, CALL,	ARG(0), GATED)				\
	X(rdma_leave_multicast,		CM_ID, CALL,	ARG(0), GATED)				\
	X(rdma_lock_handler,		CM_ID, CALL,	ARG(0), GATED)				\
	X(rdma_resolve_addr,		CM_ID, HANDOFF,	ARG(0), GATED)				\
	X(rdma_resolve_route,		CM_ID, HANDOFF,	ARG(0), GATED)				\
	X(rdma_resolve_ib_service,	CM_ID, HANDOFF,	ARG(0), 0)				\
	X(rdma_restrict_node_type,	CM_ID, CALL,	ARG(0), 0)				\
	X(rdma_accept,			CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_reject,			CM_ID, HANDOFF,	ARG(0), GATED)				\
	X(rdma_disconnect,		CM_ID, HANDOFF,	ARG(0), GATED)				\
	X(rdma_join_multicast,		CM_ID, HANDOFF,	ARG(0), GATED)				\
	X(rdma_connect,			CM_ID, LOCKED,	ARG(0), GATED)				\
	X(rdma_connect_ece,		CM_ID, LOCKED,	ARG(0), GATED)				\
	X(rdma_connect_locked,		CM_ID, UNLOCK,	ARG(0), GATED)				\
	X(rdma_accept_ece,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_unlock_handler,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_notify,			CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_init_qp_attr,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_reject_msg,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_consumer_reject_data,	CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_iw_cm_id,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_get_service_id,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_read_gids,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_set_service_type,	CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_set_ack_timeout,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_set_min_rnr_timer,	CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_set_reuseaddr,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_set_afonly,		CM_ID, CHECK,	ARG(0), GATED)				\
	X(rdma_res_to_id,		CM_ID, CHECK,	OUTER(0, rdma_id_private, res), 0)	\
	X(addr_handler,			CM_ID, CHECK,	ARG(3), 0)				\
	X(cma_work_handler,		CM_ID, CHECK,	FIELD(0, cma_work, id), 0)		\
	X(cma_ib_handler,		CM_ID, CHECK,	MEMBER(0, ib_cm_id, context), 0)		\
	X(cma_iw_handler,		CM_ID, CHECK,	FIELD(0, iw_cm_id, context), 0)		\
	X(cma_netevent_work_handler,	CM_ID, CHECK,	OUTER(0, rdma_cm_id, net_work), 0)

/* ucma_get_ctx() and ucma_put_ctx() are left out: they would be a third of all probe runs. */
#define UCMA_PROBES(X)										\
	X(ucma_alloc_ctx,		UCMA_CTX, CREATE, RET, 0)				\
	X(ucma_event_handler,		UCMA_CTX, CHECK,  MEMBER(0, rdma_cm_id, context), GATED)	\
	X(ucma_close_id,		UCMA_CTX, CHECK,  OUTER(0, ucma_context, close_work), GATED) \
	X(ucma_destroy_private_ctx,	UCMA_CTX, FREE,	  ARG(0), commands_in_flight(hit))

#define SMC_PROBES(X)										\
	X(smc_ib_remove_dev,		SMC_IB_DEVICE, FREE,  ARG(1), 0)			\
	X(smc_ib_port_event_work,	SMC_IB_DEVICE, CALL,  OUTER(0, smc_ib_device, port_event_work), GATED) \
	X(smc_ib_global_event_handler,	SMC_IB_DEVICE, CHECK, OUTER(0, smc_ib_device, event_handler), GATED) \
	X(smc_ib_setup_per_ibdev,	SMC_IB_DEVICE, CHECK, ARG(0), GATED)			\
	X(smc_ib_determine_gid,		SMC_IB_DEVICE, CHECK, ARG(0), GATED)			\
	X(smcr_port_add,		SMC_IB_DEVICE, CHECK, ARG(0), GATED)			\
	X(smcr_port_err,		SMC_IB_DEVICE, CHECK, ARG(0), GATED)			\
	X(smcr_link_init,		SMC_IB_DEVICE, CHECK, chosen_device(hit), 0)		\
	X(smc_wr_alloc_lgr_mem,		SMC_LINK_GROUP, PUBLISH,  ARG(0), 0)			\
	X(smc_lgr_hold,			SMC_LINK_GROUP, CHECK,	  over_rdma(ARG(0)), 0)		\
	X(smc_lgr_put,			SMC_LINK_GROUP, CHECK,	  over_rdma(ARG(0)), 0)		\
	X(smc_lgr_terminate_work,	SMC_LINK_GROUP, CHECK,	  over_rdma(OUTER(0, smc_link_group, terminate_work)), 0) \
	X(smc_lgr_free_work,		SMC_LINK_GROUP, CHECK,	  over_rdma(OUTER(0, smc_link_group, free_work)), 0) \
	X(smc_lgr_free,			SMC_LINK_GROUP, TEARDOWN, over_rdma(ARG(0)), 0)		\
	X(smc_wr_free_lgr_mem,		SMC_LINK_GROUP, FREE,	  ARG(0), 0)

/*
 * The functions that only some kernels have, as X(function, its other name or nothing). They are
 * exported, so a build that lacks one has not inlined it, and there is nothing to miss.
 */
#define NOT_IN_EVERY_KERNEL(X)			\
	X(dev_get_flags, netif_get_flags)	\
	X(netif_get_flags, dev_get_flags)	\
	X(rdma_res_to_id, )			\
	X(rdma_resolve_ib_service, )		\
	X(rdma_restrict_node_type, )

#define ALL_PROBES(X) \
	NETDEV_PROBES(X) DEVICE_PROBES(X) CMA_PROBES(X) UCMA_PROBES(X) SMC_PROBES(X)

/* The modules that have probes. */
#define PROBED_MODULES(X) X(ib_core) X(rdma_cm) X(rdma_ucm) X(smc)
#define AS_MODULE(name) MODULE_##name,
enum probed_module { PROBED_MODULES(AS_MODULE) NR_PROBED_MODULES };

/* The names of all sites, as X(function, ...). */
#define ALL_SITES(X) ALL_PROBES(X) X(dev_hold) X(dev_put) X(rdmalife_gate) X(proc_sys_write)

#define AS_FUNCTION(function, ...) #function,
#define SITE(function, kind) SITE_##function##_##kind
#define AS_SITE(function, kind, ...) SITE(function, kind),
enum site {
	ALL_PROBES(AS_SITE)
	/* These are inlined, and are seen through a watchpoint. */
	SITE_dev_hold,
	SITE_dev_put,
	SITE_gate,
	SITE_sysctl,
	NR_SITES
};
#define NR_PROBES SITE_dev_hold
/* clang-format on */

#endif
