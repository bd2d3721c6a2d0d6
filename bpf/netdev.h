/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes of the network core and of ib_core both need to know about a net_device. */
#ifndef RDMALIFE_NETDEV_H
#define RDMALIFE_NETDEV_H

#include "kernel.h"

/* free_netdev() clears the pointer to the hardware address. */
static __always_inline bool netdev_looks_alive(__u64 netdev)
{
	return READ_POINTER(netdev, net_device, dev_addr) &&
	       is_list(netdev + OFFSET(net_device, napi_list));
}

#endif
