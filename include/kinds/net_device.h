/* SPDX-License-Identifier: GPL-2.0 */
/* A network interface: struct net_device. bpf/watch.bpf.c sees its holds and puts. */
#ifndef RDMALIFE_PROBES_NET_DEVICE_H
#define RDMALIFE_PROBES_NET_DEVICE_H

#define NET_DEVICE_TRAITS (TRAIT_SLOW_TO_MAKE | GATES_ANSWERED_IN(ib_core))

/* clang-format off */
#define NET_DEVICE_PROBES(X)									\
	X(vmlinux, alloc_netdev_mqs,           NET_DEVICE, CREATE,   RET, 0)			\
	X(vmlinux, unregister_netdevice_queue, NET_DEVICE, CHECK,    ARG(0), 0)			\
	X(vmlinux, dev_get_flags,              NET_DEVICE, CHECK,    ARG(0), 0)			\
	X(vmlinux, netif_get_flags,            NET_DEVICE, CHECK,    ARG(0), 0)			\
	X(vmlinux, netdev_run_todo,            NET_DEVICE, TEARDOWN, NO_OBJECT, 0)		\
	X(vmlinux, free_netdev,                NET_DEVICE, FREE,     ARG(0), netdev_freeing(hit)) \
	X(ib_core, ib_device_set_netdev,       NET_DEVICE, CHECK,    OPTIONAL(ARG(1)), 0)	\
	X(ib_core, add_modify_gid,             NET_DEVICE, CHECK,    OPTIONAL(FIELD(1, ib_gid_attr, ndev)), 0) \
	X(ib_core, put_gid_ndev,               NET_DEVICE, CHECK,    gid_netdev(ARG(0)), 0)	\
	X(ib_core, rdma_copy_src_l2_addr,      NET_DEVICE, CHECK,    ARG(1), 0)
/* clang-format on */

#endif
