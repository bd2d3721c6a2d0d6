/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes of the network core and of ib_core both need to know about a net_device. */
#ifndef RDMALIFE_NETDEV_H
#define RDMALIFE_NETDEV_H

#include "kernel.h"

/* free_netdev() clears the counter's pointer. */
static __always_inline bool netdev_looks_alive(__u64 netdev)
{
	return READ(netdev, net_device, pcpu_refcnt) &&
	       is_list(netdev + OFFSET(net_device, napi_list));
}

#endif
