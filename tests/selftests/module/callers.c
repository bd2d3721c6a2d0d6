// SPDX-License-Identifier: GPL-2.0
/* Tasks that wait inside the driver's part of ib_modify_qp(), until they get a signal. */
#include <linux/sched/signal.h>

#include "stranger.h"

static struct verbs pair[2];
static int (*drivers_modify)(struct ib_qp *qp, struct ib_qp_attr *attr, int mask,
			     struct ib_udata *udata);

/* It touches nothing of the QP, and the core does not either after an error. */
static int wait_for_signal(struct ib_qp *qp, struct ib_qp_attr *attr, int mask,
			   struct ib_udata *udata)
{
	while (!signal_pending(current))
		schedule_timeout_interruptible(MAX_SCHEDULE_TIMEOUT);
	flush_signals(current);
	return -EINTR;
}

static int make_qps(const char *argument)
{
	int err = verbs_new(&pair[0], NULL) ?: verbs_new(&pair[1], NULL);

	if (!err)
		drivers_modify = xchg(&pair[0].qp->device->ops.modify_qp, wait_for_signal);
	return err;
}

/* The argument has a digit for each call, which picks its QP. All are made from one place. */
static int wait_in_qps(const char *argument)
{
	struct ib_qp_attr attr = { .qp_state = IB_QPS_ERR };

	for (; *argument; argument++) {
		struct ib_qp *qp = pair[*argument & 1].qp;

		if (!qp)
			return -ENOENT;
		ib_modify_qp(qp, &attr, IB_QP_STATE);
	}
	return 0;
}

static int free_qp(const char *argument)
{
	struct verbs *verbs = &pair[*argument & 1];

	if (!verbs->qp)
		return -ENOENT;
	verbs->qp->device->ops.modify_qp = drivers_modify;
	verbs_free(verbs);
	*verbs = (struct verbs){};
	return 0;
}

const struct scenario caller_scenarios[] = {
	{ "make-qps", make_qps },
	{ "wait-in-qps", wait_in_qps },
	{ "free-qp", free_qp },
	{},
};
