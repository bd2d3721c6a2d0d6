// SPDX-License-Identifier: GPL-2.0
/* A QP that is drained before it is destroyed. */
#include "kinds.h"

static struct verbs verbs;

static void *make(void)
{
	int err = verbs_new_polled(&verbs);

	return err ? ERR_PTR(err) : verbs.qp;
}

static void drain_nothing(struct ib_qp *qp)
{
}

static void drain_slowly(struct ib_qp *qp)
{
	wait_to_go_on();
}

static void (*drain)(struct ib_qp *qp) = drain_nothing;

static void destroy(void *qp)
{
	WITH_OP(drain_rq, drain_nothing, {
		rxe->ops.drain_sq = xchg(&drain, drain_nothing);
		ib_drain_qp(qp);
		rxe->ops.drain_sq = NULL;
	});
	verbs_free(&verbs);
}

static int obstruct(void *qp)
{
	drain = drain_slowly;
	return 0;
}

struct subject qp_subject = { "qp", make, destroy, NULL, obstruct };
