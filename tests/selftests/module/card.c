// SPDX-License-Identifier: GPL-2.0
/*
 * The driver of an adapter that can do nothing. As real ones do, it has a device on a bus, and lets
 * itself be unloaded while a process has that open. Its version makes it pass for one of a set.
 */
#include <linux/module.h>
#include <linux/platform_device.h>
#include <rdma/ib_verbs.h>

struct card {
	struct ib_device device;
};

struct card_context {
	struct ib_ucontext context;
};

static struct platform_device *slot;
static struct card *card;

static int query_device(struct ib_device *device, struct ib_device_attr *attributes,
			struct ib_udata *udata)
{
	return 0;
}

static int query_port(struct ib_device *device, u32 port, struct ib_port_attr *attributes)
{
	attributes->state = IB_PORT_DOWN;
	return 0;
}

static int get_port_immutable(struct ib_device *device, u32 port, struct ib_port_immutable *fixed)
{
	return 0;
}

static int alloc_ucontext(struct ib_ucontext *context, struct ib_udata *udata)
{
	return 0;
}

static void end_ucontext(struct ib_ucontext *context)
{
}

static const struct ib_device_ops operations = {
	.owner = THIS_MODULE,
	.query_device = query_device,
	.query_port = query_port,
	.get_port_immutable = get_port_immutable,
	.alloc_ucontext = alloc_ucontext,
	.dealloc_ucontext = end_ucontext,
	.disassociate_ucontext = end_ucontext,
	INIT_RDMA_OBJ_SIZE(ib_ucontext, card_context, context),
};

static int probe(struct platform_device *parent)
{
	int err;

	card = ib_alloc_device(card, device);
	if (!card)
		return -ENOMEM;
	card->device.node_type = RDMA_NODE_UNSPECIFIED;
	card->device.phys_port_cnt = 1;
	card->device.num_comp_vectors = 1;
	card->device.dev.parent = &parent->dev;
	ib_set_device_ops(&card->device, &operations);
	err = ib_register_device(&card->device, "card%d", NULL);
	if (err)
		ib_dealloc_device(&card->device);
	return err;
}

static struct platform_driver driver = { .driver.name = KBUILD_MODNAME };

static int __init card_init(void)
{
	slot = platform_create_bundle(&driver, probe, NULL, 0, NULL, 0);
	return PTR_ERR_OR_ZERO(slot);
}
module_init(card_init);

static void __exit card_exit(void)
{
	ib_unregister_device(&card->device);
	ib_dealloc_device(&card->device);
	platform_device_unregister(slot);
	platform_driver_unregister(&driver);
}
module_exit(card_exit);

MODULE_VERSION("rdmalife-test");
MODULE_DESCRIPTION("Test only: the driver of an adapter");
MODULE_LICENSE("GPL");
