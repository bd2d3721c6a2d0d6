/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An RDMA device: struct ib_device. ib_device_get_by_netdev() and ib_device_put() have no probe, as
 * rxe calls them for every packet.
 */
#ifndef RDMALIFE_PROBES_IB_DEVICE_H
#define RDMALIFE_PROBES_IB_DEVICE_H

#define IB_DEVICE_TRAITS (TRAIT_SLOW_TO_MAKE | TRAIT_LOOKS_DEAD_EARLY | GATES_ANSWERED_IN(ib_core))

/* clang-format off */
#define IB_DEVICE_PROBES(X)									\
	X(ib_core, _ib_alloc_device,             IB_DEVICE, CREATE,   RET, 0)			\
	X(ib_core, ib_register_device,           IB_DEVICE, CHECK,    ARG(0), 0)		\
	X(ib_core, ib_query_port,                IB_DEVICE, CALL,     ARG(0), 0)		\
	X(ib_core, __ib_alloc_pd,                IB_DEVICE, CALL,     ARG(0), 0)		\
	X(ib_core, ib_unregister_device,         IB_DEVICE, CHECK,    ARG(0), 0)		\
	X(ib_core, ib_unregister_device_and_put, IB_DEVICE, CHECK,    ARG(0), 0)		\
	X(ib_core, ib_unregister_device_queued,  IB_DEVICE, CHECK,    ARG(0), 0)		\
	X(ib_core, __ib_unregister_device,       IB_DEVICE, TEARDOWN, ARG(0), 0)		\
	X(ib_core, remove_client_context,        IB_DEVICE, TEARDOWN, ARG(0), 0)		\
	X(ib_core, ib_dealloc_device,            IB_DEVICE, CHECK,    ARG(0), 0)		\
	X(ib_core, ib_device_release,            IB_DEVICE, FREE,     OUTER(0, ib_device, dev), 0)
/* clang-format on */

#endif
