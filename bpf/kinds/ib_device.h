/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an RDMA device. */
#ifndef RDMALIFE_KINDS_IB_DEVICE_H
#define RDMALIFE_KINDS_IB_DEVICE_H

#include "rdma_types.h"

static __always_inline bool ib_device_looks_alive(const struct hit *hit)
{
	return device_looks_alive(hit->address);
}

static __always_inline __u64 ib_device_name(const struct hit *hit)
{
	return hit->address + OFFSET(ib_device, name);
}

static const struct kind_facts ib_device_facts = {
	.looks_alive = ib_device_looks_alive,
	.name = ib_device_name,
};

#endif
