// SPDX-License-Identifier: GPL-2.0
/* Warnings and oopses, inside the RDMA stack and outside it. An oops kills only its own task. */
#include "stranger.h"

static int (*drivers_modify)(struct ib_qp *qp, struct ib_qp_attr *attr, int mask,
			     struct ib_udata *udata);
static int *volatile nowhere;
static bool fatal;

static noinline int complain(const char *argument)
{
	if (!strcmp(argument, "oops"))
		return *nowhere;
	WARN(true, "the stranger complains");
	return 0;
}

static int complain_as_driver(struct ib_qp *qp, struct ib_qp_attr *attr, int mask,
			      struct ib_udata *udata)
{
	qp->device->ops.modify_qp = drivers_modify;
	return complain(fatal ? "oops" : "warning") ?: -EIO;
}

/* The argument is "oops" or "warning". The QP is left, so that the report can be tied to it. */
static int complain_in_call(const char *argument)
{
	struct ib_qp_attr attr = { .qp_state = IB_QPS_ERR };
	struct verbs verbs;
	int err = verbs_new(&verbs, NULL);

	if (!verbs.qp)
		return err;
	fatal = !strcmp(argument, "oops");
	drivers_modify = xchg(&verbs.qp->device->ops.modify_qp, complain_as_driver);
	ib_modify_qp(verbs.qp, &attr, IB_QP_STATE);
	return 0;
}

/* The RDMA core warns of this, once in a boot, and frees nothing. */
static int free_busy_cq(const char *argument)
{
	struct verbs verbs;
	int err = verbs_new_polled(&verbs);

	if (!err)
		ib_free_cq(verbs.cq);
	return err;
}

const struct scenario complaint_scenarios[] = {
	{ "complain", complain },
	{ "complain-in-call", complain_in_call },
	{ "free-busy-cq", free_busy_cq },
	{},
};
