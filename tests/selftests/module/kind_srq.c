// SPDX-License-Identifier: GPL-2.0
/* A shared receive queue. */
#include "kinds.h"

static void *make(void)
{
	struct ib_srq_init_attr attr = { .attr = { .max_wr = 4, .max_sge = 1 } };

	return ib_create_srq(shared_pd, &attr);
}

static void destroy(void *srq)
{
	ib_destroy_srq(srq);
}

static void touch(void *srq)
{
	WITH_OP(query_srq, NULL, ib_query_srq(srq, NULL));
}

OBSTRUCT_IN(rxe, destroy_srq, int, (struct ib_srq * srq, struct ib_udata *udata), (srq, udata))

struct subject srq_subject = { "srq", make, destroy, touch, obstruct };
