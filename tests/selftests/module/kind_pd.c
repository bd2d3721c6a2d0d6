// SPDX-License-Identifier: GPL-2.0
/* A protection domain. */
#include "kinds.h"

static void *make(void)
{
	return ib_alloc_pd(rxe, 0);
}

static void destroy(void *pd)
{
	ib_dealloc_pd(pd);
}

static void touch(void *pd)
{
	WITH_OP(alloc_mr, NULL, ib_alloc_mr(pd, IB_MR_TYPE_MEM_REG, 1));
}

OBSTRUCT_IN(rxe, dealloc_pd, int, (struct ib_pd * pd, struct ib_udata *udata), (pd, udata))

struct subject pd_subject = { "pd", make, destroy, touch, obstruct };
