/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A protection domain: struct ib_pd. The destruction of an object in it writes to it, so those
 * calls check it too.
 */
#ifndef RDMALIFE_PROBES_PD_H
#define RDMALIFE_PROBES_PD_H

/* Its number in enum rdma_restrack_type. */
#define PD_RESTRACK 0
#define PD_TRAITS (TRAIT_SLOW_TO_MAKE | TRAIT_ONE_DESTROYER)

/* clang-format off */
#define PD_PROBES(X)										\
	X(ib_core, rdma_restrack_add,   PD, PUBLISH,  TRACKED(ib_pd, PD_RESTRACK), 0)		\
	X(ib_core, ib_create_qp_kernel, PD, CHECK,    OPTIONAL(ARG(0)), 0)			\
	X(ib_core, ib_alloc_mr,         PD, CHECK,    ARG(0), 0)				\
	X(ib_core, ib_create_srq_user,  PD, CHECK,    ARG(0), 0)				\
	X(ib_core, ib_destroy_qp_user,  PD, CHECK,    OPTIONAL(FIELD(0, ib_qp___in_pd, pd)), 0) \
	X(ib_core, ib_dereg_mr_user,    PD, CHECK,    OPTIONAL(FIELD(0, ib_mr___in_pd, pd)), 0) \
	X(ib_core, ib_destroy_srq_user, PD, CHECK,    OPTIONAL(FIELD(0, ib_srq___in_pd, pd)), 0) \
	X(ib_core, ib_dealloc_pd_user,  PD, TRY_FREE, ARG(0), 0)
/* clang-format on */

#endif
