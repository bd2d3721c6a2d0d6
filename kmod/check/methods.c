// SPDX-License-Identifier: GPL-2.0
/*
 * No wrapper can stand before these functions, as the runtime is loaded before them. So each gets a
 * kprobe, which sends a call that is to fail to a function that only returns the error.
 */
#include <linux/kprobes.h>
#include <linux/module.h>
#include <rdma/ib_verbs.h>

#include "failures.h"
#include "methods.h"

#define MAX_PROBES 128

#ifdef CONFIG_ARM64
#define FIRST_ARGUMENT(registers) ((registers)->regs[0])
#define RETURN_ADDRESS(registers) ((registers)->regs[30])
#else
#define FIRST_ARGUMENT(registers) ((registers)->di)
#define RETURN_ADDRESS(registers) (*(unsigned long *)(registers)->sp)
#endif

struct fallible {
	const char *name;
	size_t offset; /* in struct ib_device_ops, or 0 for a function of that name */
	long error; /* as a number or as a pointer, which are the same in a register */
};

/* clang-format off */
#define METHOD(name, error) { #name, offsetof(struct ib_device_ops, name), -(error) }
#define FUNCTION(name, error) { #name, 0, -(error) }
/* clang-format on */

/*
 * An adapter can refuse any command, or run out of what it is asked for. A look-up fails when the
 * address or the partition has just gone. Each leaves nothing behind, and sets nothing.
 */
static const struct fallible all[] = {
	METHOD(alloc_ucontext, ENOMEM),
	METHOD(alloc_pd, ENOMEM),
	METHOD(create_cq, ENOMEM),
	METHOD(create_qp, ENOMEM),
	METHOD(create_srq, ENOMEM),
	METHOD(create_ah, ENOMEM),
	METHOD(create_user_ah, ENOMEM),
	METHOD(alloc_mw, ENOMEM),
	METHOD(alloc_mr, ENOMEM),
	METHOD(get_dma_mr, ENOMEM),
	METHOD(reg_user_mr, ENOMEM),
	METHOD(attach_mcast, ENOMEM),
	METHOD(modify_srq, EINVAL),
	METHOD(modify_qp, EINVAL),
	METHOD(query_qp, EINVAL),
	METHOD(query_port, EINVAL),
	METHOD(add_gid, ENOMEM),
	FUNCTION(ib_find_cached_pkey, ENOENT),
	FUNCTION(rdma_find_gid_by_port, ENOENT),
	FUNCTION(rdma_get_gid_attr, ENODATA),
};

static struct probe {
	struct kprobe kprobe;
	const struct fallible *fallible; /* NULL if it is vacant */
	void *method;
} probes[MAX_PROBES];

/* Those of a driver that has been met, until a worker has probed them. */
static struct ib_device_ops met;
static unsigned long is_meeting;

static long return_error(long error)
{
	return error;
}

/* A QP that cannot be stopped means a dead adapter, and its users rightly warn of that. */
static bool stops_qp(const struct fallible *fallible, struct pt_regs *registers)
{
	const struct ib_qp_attr *attributes = (void *)regs_get_kernel_argument(registers, 1);

	return fallible->offset == offsetof(struct ib_device_ops, modify_qp) &&
	       regs_get_kernel_argument(registers, 2) & IB_QP_STATE &&
	       (attributes->qp_state == IB_QPS_ERR || attributes->qp_state == IB_QPS_RESET);
}

static int at_entry(struct kprobe *kprobe, struct pt_regs *registers)
{
	const struct fallible *fallible = container_of(kprobe, struct probe, kprobe)->fallible;

	if (stops_qp(fallible, registers) || !call_fails(fallible->name, RETURN_ADDRESS(registers)))
		return 0;
	FIRST_ARGUMENT(registers) = fallible->error;
	instruction_pointer_set(registers, (unsigned long)return_error);
	return 1;
}

static void remove_probe(struct probe *probe)
{
	unregister_kprobe(&probe->kprobe);
	probe->fallible = NULL;
}

/* "method" is NULL for a function that is known by its name. */
static void add_probe(const struct fallible *fallible, void *method)
{
	struct probe *probe, *vacant = NULL;

	for (probe = probes; probe < probes + MAX_PROBES; probe++) {
		if (probe->fallible && kprobe_gone(&probe->kprobe))
			remove_probe(probe);
		if (!probe->fallible)
			vacant = probe;
		else if (method ? probe->method == method : probe->fallible == fallible)
			return;
	}
	if (vacant) {
		*vacant = (struct probe){ { .addr = method,
					    .symbol_name = method ? NULL : fallible->name,
					    .pre_handler = at_entry },
					  fallible,
					  method };
		if (!register_kprobe(&vacant->kprobe))
			return;
		vacant->fallible = NULL;
	}
	paths_miss("a driver's method or a look-up of the core could not be probed");
}

static void probe_methods(struct work_struct *work)
{
	const struct fallible *fallible;

	for (fallible = all; fallible < all + ARRAY_SIZE(all); fallible++) {
		void *method =
			fallible->offset ? *(void **)((char *)&met + fallible->offset) : NULL;

		if (method || !fallible->offset)
			add_probe(fallible, method);
	}
	clear_bit_unlock(0, &is_meeting);
}
static DECLARE_WORK(meeting, probe_methods);

static int meet_driver(struct kprobe *kprobe, struct pt_regs *registers)
{
	const struct ib_device *device = (void *)FIRST_ARGUMENT(registers);
	struct probe *probe;

	for (probe = probes; probe < probes + MAX_PROBES; probe++)
		if (probe->fallible && probe->method == (void *)device->ops.query_port &&
		    !kprobe_gone(&probe->kprobe))
			return 0;
	if (!test_and_set_bit_lock(0, &is_meeting)) {
		met = device->ops;
		schedule_work(&meeting);
	}
	return 0;
}

/* A device is asked about its ports when it is registered, and by the explorer at its start. */
static struct kprobe port_query;

void methods_begin(void)
{
	port_query = (struct kprobe){ .symbol_name = "ib_query_port", .pre_handler = meet_driver };
	if (!register_kprobe(&port_query))
		return;
	port_query.pre_handler = NULL;
	paths_miss("the drivers' methods cannot be made to fail, as ib_core could not be probed");
}

void methods_end(void)
{
	struct probe *probe;

	if (port_query.pre_handler)
		unregister_kprobe(&port_query);
	flush_work(&meeting);
	for (probe = probes; probe < probes + MAX_PROBES; probe++)
		if (probe->fallible)
			remove_probe(probe);
}
