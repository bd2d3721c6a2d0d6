// SPDX-License-Identifier: GPL-2.0
/* Bugs for the tracer to find. Each is arranged so that it writes to no freed memory. */
#include <linux/kthread.h>
#include <linux/netdevice.h>
#include <rdma/ib.h>

#include "stranger.h"

/* For a UD id, the call reads the type and fails with -EINVAL. */
static int stale_call(const char *argument)
{
	struct rdma_cm_id *id =
		rdma_create_id(&init_net, ignore_event, NULL, RDMA_PS_UDP, IB_QPT_UD);
	unsigned int count = count_of(argument);
	int err = 0;

	if (IS_ERR(id))
		return PTR_ERR(id);
	rdma_destroy_id(id);
	while (count--)
		err = rdma_set_ack_timeout(id, 1);
	return err;
}

/* That many ids are made and kept between the free and the call. */
static int stale_call_later(const char *argument)
{
	unsigned int i, count = count_of(argument);
	struct rdma_cm_id **ids = kvcalloc(count + 1, sizeof(void *), GFP_KERNEL);
	int err = -ENOMEM;

	for (i = 0; ids && i <= count; i++) {
		ids[i] = rdma_create_id(&init_net, ignore_event, NULL, RDMA_PS_UDP, IB_QPT_UD);
		if (IS_ERR(ids[i]))
			break;
		if (!i)
			rdma_destroy_id(ids[0]);
	}
	if (i > count)
		err = rdma_set_ack_timeout(ids[0], 1);
	while (i-- > 1)
		rdma_destroy_id(ids[i]);
	kvfree(ids);
	return err;
}

/* The exception: without a gate to refuse it, this does write. */
static int destroy_again(const char *argument)
{
	struct rdma_cm_id *id = new_id(ignore_event);

	if (IS_ERR(id))
		return PTR_ERR(id);
	rdma_destroy_id(id);
	rdma_destroy_id(id);
	return 0;
}

/* For an AF_IB address, the call does not look at the id. */
static int null_call(const char *argument)
{
	struct sockaddr_ib address = { .sib_family = AF_IB };

	rdma_get_service_id(NULL, (struct sockaddr *)&address);
	return 0;
}

static int put_too_often(const char *name)
{
	struct net_device *netdev = dev_get_by_name(&init_net, name);
	int i, references;

	if (!netdev)
		return -ENODEV;
	references = netdev_refcnt_read(netdev);
	for (i = 0; i < references; i++)
		dev_put(netdev);
	for (i = 1; i < references; i++)
		dev_hold(netdev);
	return 0;
}

static int destroy(void *id)
{
	rdma_destroy_id(id);
	return 0;
}

/* The lock is never released, so neither destroyer gets as far as the free. */
static int destroy_twice(const char *argument)
{
	struct rdma_cm_id *id = new_id(ignore_event);
	DECLARE_COMPLETION_ONSTACK(never);

	if (IS_ERR(id))
		return PTR_ERR(id);
	rdma_lock_handler(id);
	kthread_run(destroy, id, "stranger");
	kthread_run(destroy, id, "stranger");
	wait_for_completion(&never);
	return 0;
}

static int destroy_own_id(struct rdma_cm_id *id, struct rdma_cm_event *event)
{
	return destroy(id);
}

/* This blocks ib_core's address resolution for good. */
static int destroy_in_handler(const char *argument)
{
	struct rdma_cm_id *id = new_id(destroy_own_id);

	return IS_ERR(id) ? PTR_ERR(id) : resolve(id);
}

const struct scenario misuse_scenarios[] = {
	{ "stale-call", stale_call },
	{ "stale-call-later", stale_call_later },
	{ "destroy-again", destroy_again },
	{ "null-call", null_call },
	{ "put-too-often", put_too_often },
	{ "destroy-twice", destroy_twice },
	{ "destroy-in-handler", destroy_in_handler },
	{},
};
