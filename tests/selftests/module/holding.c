// SPDX-License-Identifier: GPL-2.0
/* Things that are kept until "let-go", whatever happens to their device. */
#include <linux/netdevice.h>
#include <linux/pci.h>
#include <linux/xarray.h>

#include "stranger.h"

static DEFINE_XARRAY_ALLOC(ids);
static struct net_device *netdev;
static struct ib_device *device;
static struct ib_cq *cq, *drivers_cq;

static int keep(struct rdma_cm_id *id)
{
	u32 index;

	return PTR_ERR_OR_ZERO(id) ?: xa_alloc(&ids, &index, id, xa_limit_32b, GFP_KERNEL);
}

int leak_ids(const char *argument)
{
	unsigned int count = count_of(argument);
	int err = 0;

	while (count-- && !err)
		err = keep(new_id(ignore_event));
	return err;
}

/* The handler does nothing about DEVICE_REMOVAL. */
static int ignore_removal(const char *argument)
{
	unsigned int count = count_of(argument);
	int err = 0;

	while (count-- && !err) {
		struct rdma_cm_id *id = bound_id();

		err = keep(id);
		if (!err)
			device = id->device;
	}
	return err;
}

/* On the device of those ids. */
static int add_cq(const char *argument)
{
	struct ib_cq *new =
		device ? ib_alloc_cq(device, NULL, 1, 0, IB_POLL_DIRECT) : ERR_PTR(-ENODEV);

	if (!IS_ERR(new))
		cq = new;
	return PTR_ERR_OR_ZERO(new);
}

static int keep_cq_as(struct ib_cq **kept, const char *owner)
{
	struct rdma_cm_id *id = bound_id();
	struct ib_cq *new;

	if (IS_ERR(id))
		return PTR_ERR(id);
	device = id->device;
	new = __ib_alloc_cq(device, NULL, 1, 0, IB_POLL_DIRECT, owner);
	rdma_destroy_id(id);
	if (!IS_ERR(new))
		*kept = new;
	return PTR_ERR_OR_ZERO(new);
}

static int keep_cq(const char *argument)
{
	return keep_cq_as(&cq, KBUILD_MODNAME);
}

/* As mlx5 makes one for itself, when it is first needed. */
static int keep_drivers_cq(const char *argument)
{
	/* The core keeps the pointer to the name. */
	return keep_cq_as(&drivers_cq, sysfs_streq(argument, "siw") ? "siw" : "rdma_rxe");
}

/* The kept CQ's owner becomes a pointer to nothing. Only a query by netlink would follow it. */
static int spoil_cq(const char *argument)
{
	if (!cq)
		return -ENOENT;
	cq->res.task = LIST_POISON1;
	return 0;
}

/* This module is then below the RDMA core on the removal's stack, as a hardware driver is. */
static int remove_device(const char *argument)
{
	if (!device || !ib_device_try_get(device))
		return -ENODEV;
	ib_unregister_device_and_put(device);
	return 0;
}

static noinline int look_and_forget(const char *name)
{
	netdev = dev_get_by_name(&init_net, name);
	return netdev ? 0 : -ENODEV;
}

static noinline struct net_device *look(const char *name)
{
	return dev_get_by_name(&init_net, name);
}

static int look_and_put(const char *name)
{
	int i;

	for (i = 0; i < 20; i++)
		dev_put(look(name));
	return 0;
}

/* A guest has no network card, so this puts a netdev on the host bridge. */
static int move_to_pci(const char *name)
{
	struct pci_dev *bridge = pci_get_domain_bus_and_slot(0, 0, 0);
	struct net_device *moved = dev_get_by_name(&init_net, name);
	int err =
		bridge && moved ? device_move(&moved->dev, &bridge->dev, DPM_ORDER_NONE) : -ENODEV;

	dev_put(moved);
	pci_dev_put(bridge);
	return err;
}

static int let_go(const char *argument)
{
	struct rdma_cm_id *id;
	unsigned long index;

	if (cq) {
		cq->res.task = NULL;
		ib_free_cq(cq);
	}
	if (drivers_cq)
		ib_free_cq(drivers_cq);
	xa_for_each(&ids, index, id)
		rdma_destroy_id(id);
	xa_destroy(&ids);
	dev_put(netdev);
	netdev = NULL;
	device = NULL;
	cq = drivers_cq = NULL;
	return 0;
}

const struct scenario holding_scenarios[] = {
	{ "leak-ids", leak_ids },
	{ "ignore-removal", ignore_removal },
	{ "add-cq", add_cq },
	{ "keep-cq", keep_cq },
	{ "keep-drivers-cq", keep_drivers_cq },
	{ "spoil-cq", spoil_cq },
	{ "remove-device", remove_device },
	{ "leak-netdev", look_and_forget },
	{ "use-netdev", look_and_put },
	{ "move-to-pci", move_to_pci },
	{ "let-go", let_go },
	{},
};
