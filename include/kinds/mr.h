/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A memory region: struct ib_mr. The kernel's users take one from a pool, map it and register it
 * for each I/O, so none of those steps has a probe.
 */
#ifndef RDMALIFE_PROBES_MR_H
#define RDMALIFE_PROBES_MR_H

/* Its number in enum rdma_restrack_type. */
#define MR_RESTRACK 4
#define MR_TRAITS TRAIT_ONE_DESTROYER

/* clang-format off */
#define MR_PROBES(X)										\
	X(ib_core, rdma_restrack_add, MR, PUBLISH,  TRACKED(ib_mr, MR_RESTRACK), 0)		\
	X(ib_core, ib_dereg_mr_user,  MR, TRY_FREE, ARG(0), 0)
/* clang-format on */

#endif
