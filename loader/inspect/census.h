/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the live objects, in tables that a removal does not empty before it waits. */
#ifndef RDMALIFE_INSPECT_CENSUS_H
#define RDMALIFE_INSPECT_CENSUS_H

#include "inspect/containers.h"
#include "inspect/objects.h"

/* The RDMA devices, with those that are being removed. */
struct entries all_devices(struct memory *memory);
/* What the ib_client of that name keeps for the device, or 0. */
__u64 client_data(struct memory *memory, __u64 device, const char *name);

/* Hands "take" each object once: those on the ib_device, or all if that is 0. */
void census(const struct sources *sources, __u64 device,
	    void (*take)(void *context, const struct sighting *seen), void *context);

#endif
