/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the live objects, in the kernel's own tables and in a running tracer's. */
#ifndef RDMALIFE_INSPECT_CENSUS_H
#define RDMALIFE_INSPECT_CENSUS_H

#include "kinds/kind.h"

/*
 * Is handed each object after its parent. "depth" is the number of its ancestors in the census.
 * Unless it returns true, the sighting is freed, with all else that it has put in the pool.
 */
typedef bool (*census_fn)(void *context, const struct sighting *seen, int depth);

/* Hands "take" each object once: those on the RDMA device, or all if that is 0. */
void census(const struct sources *sources, __u64 device, census_fn take, void *context);

#endif
