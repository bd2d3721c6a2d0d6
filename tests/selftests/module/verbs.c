// SPDX-License-Identifier: GPL-2.0
/* QPs and CQs. */
#include <linux/kthread.h>

#include "stranger.h"

static __always_inline int make_verbs(struct verbs *verbs, ib_comp_handler handler, bool polled)
{
	struct ib_qp_init_attr qp = { .cap = { 4, 4, 1, 1 }, .qp_type = IB_QPT_RC };
	struct ib_cq_init_attr cq = { .cqe = 8 };
	void *part;

	*verbs = (struct verbs){ .polled = polled };
	part = bound_id();
	if (IS_ERR(part))
		goto fail;
	verbs->id = part;
	part = ib_alloc_pd(verbs->id->device, 0);
	if (IS_ERR(part))
		goto fail;
	verbs->pd = part;
	part = polled ? ib_alloc_cq(verbs->id->device, NULL, cq.cqe, 0, IB_POLL_WORKQUEUE) :
			ib_create_cq(verbs->id->device, handler, NULL, NULL, &cq);
	if (IS_ERR(part))
		goto fail;
	verbs->cq = qp.send_cq = qp.recv_cq = part;
	part = ib_create_qp(verbs->pd, &qp);
	if (IS_ERR(part))
		goto fail;
	verbs->qp = part;
	return 0;

fail:
	verbs_free(verbs);
	return PTR_ERR(part);
}

int verbs_new(struct verbs *verbs, ib_comp_handler handler)
{
	return make_verbs(verbs, handler, false);
}

int verbs_new_polled(struct verbs *verbs)
{
	return make_verbs(verbs, NULL, true);
}

void verbs_free(struct verbs *verbs)
{
	if (verbs->qp)
		ib_destroy_qp(verbs->qp);
	if (verbs->cq && verbs->polled)
		ib_free_cq(verbs->cq);
	else if (verbs->cq)
		ib_destroy_cq(verbs->cq);
	if (verbs->pd)
		ib_dealloc_pd(verbs->pd);
	if (verbs->id)
		rdma_destroy_id(verbs->id);
}

/* Legal: the QP still needs the CQ, so it stays. */
static int destroy_busy_cq(const char *argument)
{
	struct verbs verbs;
	int err = verbs_new(&verbs, NULL);

	if (err)
		return err;
	err = ib_destroy_cq_user(verbs.cq, NULL);
	rdma_set_cq_moderation(verbs.cq, 0, 0);
	verbs_free(&verbs);
	return err == -EBUSY ? 0 : -EIO;
}

/* Each call comes straight after its free, while the rest is still there. */
static int stale_verbs(const char *argument)
{
	struct ib_qp_init_attr init;
	struct ib_qp_attr attr;
	struct verbs verbs;
	int err = verbs_new(&verbs, NULL);

	if (err)
		return err;
	ib_destroy_qp(verbs.qp);
	ib_query_qp(verbs.qp, &attr, IB_QP_STATE, &init);
	ib_destroy_cq(verbs.cq);
	rdma_set_cq_moderation(verbs.cq, 0, 0);
	verbs.qp = NULL;
	verbs.cq = NULL;
	verbs_free(&verbs);
	return 0;
}

static DECLARE_COMPLETION(modifying);

static int modify_for_ever(struct ib_qp *qp, struct ib_qp_attr *attr, int mask,
			   struct ib_udata *udata)
{
	complete(&modifying);
	for (;;)
		schedule_timeout_idle(MAX_SCHEDULE_TIMEOUT);
	return 0;
}

static int modify(void *qp)
{
	struct ib_qp_attr attr = { .qp_state = IB_QPS_ERR };

	return ib_modify_qp(qp, &attr, IB_QP_STATE) ?: -EIO;
}

/* The driver's part of the call is replaced by one that never returns to the freed QP. */
static int destroy_busy_qp(const char *argument)
{
	struct ib_device_ops *ops;
	typeof(ops->modify_qp) own;
	struct verbs verbs;
	int err = verbs_new(&verbs, NULL);

	if (!verbs.qp)
		return err;
	ops = &verbs.qp->device->ops;
	own = xchg(&ops->modify_qp, modify_for_ever);
	err = PTR_ERR_OR_ZERO(kthread_run(modify, verbs.qp, "stranger"));
	if (!err)
		wait_for_completion(&modifying);
	ops->modify_qp = own;
	verbs_free(&verbs);
	return err;
}

static int (*drivers_destroy)(struct ib_qp *qp, struct ib_udata *udata);

static int destroy_after_signal(struct ib_qp *qp, struct ib_udata *udata)
{
	qp->device->ops.destroy_qp = drivers_destroy;
	while (!signal_pending(current))
		schedule_timeout_interruptible(MAX_SCHEDULE_TIMEOUT);
	return drivers_destroy(qp, udata);
}

/* Legal: the driver's part of the call takes until the task gets a signal. */
static int destroy_qp_slowly(const char *argument)
{
	struct verbs verbs;
	int err = verbs_new(&verbs, NULL);

	if (!verbs.qp)
		return err;
	drivers_destroy = xchg(&verbs.qp->device->ops.destroy_qp, destroy_after_signal);
	verbs_free(&verbs);
	return 0;
}

const struct scenario verbs_scenarios[] = {
	{ "destroy-busy-cq", destroy_busy_cq },
	{ "destroy-busy-qp", destroy_busy_qp },
	{ "destroy-qp-slowly", destroy_qp_slowly },
	{ "stale-verbs", stale_verbs },
	{},
};
