/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a netdev. */
#ifndef RDMALIFE_KINDS_NET_DEVICE_H
#define RDMALIFE_KINDS_NET_DEVICE_H

#include "rdma_types.h"

#define NETREG_UNREGISTERING 2

struct net_device {
	char name[16];
	int ifindex;
	int *pcpu_refcnt; /* only with CONFIG_PCPU_DEV_REFCNT */
	const unsigned char *dev_addr;
	struct hlist_node index_hlist;
	struct list_head napi_list;
	__u8 reg_state;
} CO_RE;

/* As in 6.1. By 6.12 it is a __u8, so that it can be read without a lock. */
struct net_device___enum_state {
	enum {
		NETREG_UNINITIALIZED
	} reg_state : 8;
} CO_RE;

/* The source says "rcu_head", which is a macro. */
struct roce_gid_ndev_storage {
	struct callback_head callback_head;
	struct net_device *ndev;
} CO_RE;

/* free_netdev() clears the pointer to the hardware address. */
static __always_inline bool netdev_looks_alive(const struct hit *hit)
{
	return READ_POINTER(hit->address, net_device, dev_addr) &&
	       is_list(hit->address + OFFSET(net_device, napi_list));
}

static __always_inline __u64 netdev_name(const struct hit *hit)
{
	return hit->address + OFFSET(net_device, name);
}

static __always_inline int netdev_state(__u64 netdev)
{
	if (bpf_core_field_exists(((struct net_device___enum_state *)0)->reg_state))
		return (int)READ_NUMBER(netdev, net_device___enum_state, reg_state);
	return (int)READ_NUMBER(netdev, net_device, reg_state);
}

static __always_inline __u32 netdev_freeing(const struct hit *hit)
{
	__u32 message = MESSAGE_UNWATCH;

	/* free_netdev() then only leaves a note for the unregistration to call it again. */
	if (netdev_state(hit->address) == NETREG_UNREGISTERING)
		return FACT_NOT_NOW;

	/* The counter is about to be freed, so its watchpoints must go. */
	for (int i = 0; i < MAX_WATCHES; i++) {
		struct watch *watch = &shared.watches[i];

		if (watch->active && watch->netdev == hit->address) {
			watch->active = false;
			bpf_ringbuf_output(&messages, &message, sizeof(message), 0);
		}
	}
	return 0;
}

static __always_inline __u64 gid_netdev(__u64 rcu_head)
{
	return READ_POINTER(rcu_head - OFFSET(roce_gid_ndev_storage, callback_head),
			    roce_gid_ndev_storage, ndev);
}

static const struct kind_facts net_device_facts = {
	.looks_alive = netdev_looks_alive,
	.name = netdev_name,
};

#endif
