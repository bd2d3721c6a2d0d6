// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "kmem/bulletin.h"
#include "kinds/restrack.h"
#include "model/catalogue.h"
#include "modules/adapters.h"
#include "modules/patched.h"
#include "modules/obstacles.h"
#include "util/files.h"
#include "util/processes.h"
#include "util/text.h"
#include "util/diag.h"

#define MAX_PROCESSES 8

struct obstacles {
	struct pool *pool;
	const struct module_set *set;
	struct texts seen;
	const char *text;
	const char *named; /* the modules that it has, as is_listed() takes them */
};

static const char *joined(struct pool *pool, const char *list, const char *between,
			  const char *more)
{
	return list ? pool_printf(pool, "%s%s%s", list, between, more) : more;
}

static void add_obstacle(struct obstacles *obstacles, const char *text)
{
	obstacles->text = joined(obstacles->pool, obstacles->text, ". Also, ", text);
}

/* NULL if no process has such a file open. */
static const char *processes_with(struct pool *pool, const char *file)
{
	struct descriptors files = open_files(pool, file);
	const char *names = NULL;
	int count = 0;

	for_each(open, files) {
		if (open != files.all && open->pid == open[-1].pid)
			continue;
		if (++count > MAX_PROCESSES)
			return joined(pool, names, " and ", "more");
		names = joined(pool, names, ", ",
			       pool_printf(pool, "%s (pid %u)", process_name(pool, open->pid) ?: "",
					   open->pid));
	}
	return names;
}

/* A stock set has many modules that a swap has no reason to touch. */
static bool may_go(const struct obstacles *obstacles, const char *module)
{
	return module_named(module).is_carried || module_is_patched(module) ||
	       (obstacles->set->directory && set_file(obstacles->set, module));
}

/* Adds the modules that stand on this one and are not unloaded with it, in an order for rmmod. */
static const char *add_dependants(struct obstacles *obstacles, const char *list, const char *module)
{
	struct texts holders = module_holder_names(obstacles->pool, module);

	for_each(holder, holders) {
		if (may_go(obstacles, *holder) || is_listed(obstacles->named, *holder))
			continue;
		obstacles->named = joined(obstacles->pool, obstacles->named, " ", *holder);
		list = joined(obstacles->pool, add_dependants(obstacles, list, *holder), " ",
			      *holder);
	}
	return list;
}

static const char *other_use_of(struct pool *pool, const char *module)
{
	const char *users = NULL;

	if (!strcmp(module, "smc"))
		return "smc is in use; close the SMC sockets";
	if (!strcmp(module, "ib_core"))
		return "ib_core is in use; stop what has an RDMA netlink socket open, such as rdma-ndd";
	if (module_named(module).is_carried)
		users = processes_with(pool, starts_with(module, "rdma_") &&
							     !text_is(module, "rdma_rxe") ?
						     "/infiniband/rdma_cm" :
						     "/infiniband/uverbs");
	return users ? pool_printf(pool, "%s is in use by %s; stop that first", module, users) :
		       pool_printf(
			       pool,
			       "%s is in use; stop its work, what has it open, and any tool with probes in it",
			       module);
}

/* These have no reference for what they serve, and take it with them, connected or not. */
static const struct {
	const char *module, *files, *value, *what;
} served[] = {
	{ "nvme_rdma", "/sys/class/nvme/*/transport", "rdma\n", "the controller" },
	{ "ib_srp", "/sys/class/scsi_host/*/proc_name", "ib_srp\n", "the SCSI host" },
	{ "ib_ipoib", "/sys/class/net/*/type", "32\n", "the netdev" },
	{ "siw", "/sys/class/infiniband/*/node_desc", "Software iWARP stack\n", "the device" },
};

static const char *what_is_served(struct pool *pool, const char *module)
{
	char value[32];

	for (size_t i = 0; i < ARRAY_SIZE(served); i++) {
		struct texts files = {};

		if (text_is(served[i].module, module))
			files = matches_of(pool, served[i].files);
		for_each(file, files) {
			const char *name = *file + strcspn(served[i].files, "*");

			if (read_file(value, sizeof(value), "%s", *file) > 0 &&
			    text_is(value, served[i].value))
				return pool_printf(
					pool, "%s is in use by %s %.*s; remove that first", module,
					served[i].what, (int)strcspn(name, "/"), name);
		}
	}
	return NULL;
}

/* The QP of a connection is counted as rdma_cm's, but its id as the module's. */
static const char *what_is_connected(struct pool *pool, const char *module)
{
	struct restrack restrack;

	if (module_named(module).is_carried || !module_is_rdma(module))
		return NULL;
	restrack = restrack_read(pool);
	if (!restrack.whole)
		return pool_printf(pool, "RDMA netlink does not say whether %s has connections",
				   module);
	for_each(resource, restrack.resources)
		if ((resource->kind == KIND_QP ||
		     (resource->kind == KIND_CM_ID && !resource->listens)) &&
		    same_module(resource->module, module))
			return pool_printf(
				pool, "%s is in use by a connection on %s; stop its work first",
				module, resource->device);
	return NULL;
}

/* The core's management QPs and the driver's own objects go with the device, and come back. */
static const char *user_of_device(struct pool *pool, const char *driver, const char *device)
{
	struct restrack restrack = restrack_read(pool);
	struct texts files = files_of_device(pool, device);
	const char *users = NULL;

	for_each(file, files)
		users = users ?: processes_with(pool, *file);
	for_each(resource, restrack.resources) {
		if (users || resource->kind == NR_KINDS || !text_is(resource->device, device))
			continue;
		if (resource->pid)
			users = pool_printf(pool, "the process %u", resource->pid);
		else if (!text_is(resource->module, CORE_MODULE) &&
			 !same_module(resource->module, driver))
			users = pool_printf(pool, "the module %s", resource->module);
	}
	return users ?: restrack.whole ? NULL : "whatever RDMA netlink has failed to list";
}

/* Most adapters' drivers let themselves be unloaded under their users, who then lose their work. */
static const char *what_is_driven(struct pool *pool, const char *module)
{
	struct texts devices = devices_driven_by(pool, module);

	for_each(device, devices) {
		const char *user = user_of_device(pool, module, *device);

		if (user)
			return pool_printf(
				pool,
				"%s's device %s is in use by %s; stop that first, or " NEXT_BOOT,
				module, *device, user);
	}
	return NULL;
}

/* Not 'modprobe -r', which goes on to unload what they need, such as an adapter's Ethernet driver.
 */
static void look_at(struct obstacles *obstacles, const char *module)
{
	struct pool *pool = obstacles->pool;
	struct texts holders = module_holder_names(pool, module);
	const char *dependants, *use;
	char count[16];

	if (!module_loaded(module) || texts_have(obstacles->seen, module))
		return;
	texts_add_once(pool, &obstacles->seen, module);
	for_each(holder, holders)
		if (may_go(obstacles, *holder))
			look_at(obstacles, *holder);
	dependants = add_dependants(obstacles, NULL, module);
	if (dependants) {
		bool several = strchr(dependants, ' ');

		add_obstacle(
			obstacles,
			pool_printf(
				pool,
				"%s is in use by the module%s %s; stop %s work, and run 'rmmod %s'",
				module, several ? "s" : "", dependants, several ? "their" : "its",
				dependants));
	}
	read_file(count, sizeof(count), "/sys/module/%s/refcnt", module);
	use = what_is_driven(pool, module);
	if (!use && strtol(count, NULL, 10) > (long)holders.count)
		use = other_use_of(pool, module);
	use = use ?: what_is_served(pool, module);
	if (!use && !is_adapter_driver(pool, module))
		use = what_is_connected(pool, module);
	if (use)
		add_obstacle(obstacles, use);
}

const char *obstacles_to(struct pool *pool, struct texts modules, const struct module_set *set)
{
	struct obstacles obstacles = { .pool = pool, .set = set };

	for_each(module, modules)
		look_at(&obstacles, *module);
	return obstacles.text;
}

const char *tracer_in_the_way(struct pool *pool)
{
	const char *tracers = processes_with(pool, BULLETIN_LINK);

	return tracers ?
		       pool_printf(pool, "the tracer %s pins the modules; stop it first", tracers) :
		       NULL;
}

static void add_with_dependants(struct pool *pool, struct texts *all, struct texts modules)
{
	for_each(module, modules) {
		if (!module_loaded(*module) || texts_have(*all, *module))
			continue;
		add_with_dependants(pool, all, module_holder_names(pool, *module));
		texts_add_once(pool, all, *module);
	}
}

struct texts with_dependants(struct pool *pool, struct texts modules)
{
	struct texts all = {};

	add_with_dependants(pool, &all, modules);
	return all;
}
