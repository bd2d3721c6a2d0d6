// SPDX-License-Identifier: GPL-2.0
/* A memory region. */
#include "kinds.h"

static void *make(void)
{
	return ib_alloc_mr(shared_pd, IB_MR_TYPE_MEM_REG, 1);
}

static void destroy(void *mr)
{
	ib_dereg_mr(mr);
}

static int refuse(struct ib_mr *mr, struct ib_udata *udata)
{
	return -EBUSY;
}

/* Its other calls are the data path, so this is a deregistration that the driver refuses. */
static void touch(void *mr)
{
	WITH_OP(dereg_mr, refuse, ib_dereg_mr(mr));
}

OBSTRUCT_IN(rxe, dereg_mr, int, (struct ib_mr * mr, struct ib_udata *udata), (mr, udata))

struct subject mr_subject = { "mr", make, destroy, touch, obstruct };
