// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "modules/adapters.h"
#include "util/files.h"
#include "util/modules.h"
#include "util/text.h"

#define DEVICES "/sys/class/infiniband/"

bool is_adapter_driver(struct pool *pool, const char *module)
{
	return module_is_rdma(module) &&
	       matches_of(pool, pool_printf(pool, "/sys/module/%s/drivers/*", module)).count;
}

/*
 * A device's parent is the adapter. Its driver is the module itself, or an Ethernet driver that has
 * made a child of the adapter for the module to drive, as mlx5_core does for mlx5_ib.
 */
static bool drives(struct pool *pool, const char *module, const char *device)
{
	struct texts owners =
		matches_of(pool, pool_printf(pool, "%s/device/{,*/}driver/module", device));

	for_each(owner, owners) {
		char *path = realpath(*owner, NULL);
		/* An older driver has no such child, and only links to the Ethernet driver. */
		bool found = path && (text_is(basename(path), module) ||
				      module_held_by(basename(path), module));

		free(path);
		if (found)
			return true;
	}
	return false;
}

struct texts devices_driven_by(struct pool *pool, const char *module)
{
	struct texts all = matches_of(pool, DEVICES "*"), driven = {};

	if (!module_is_rdma(module) || text_is(module, "ib_core"))
		return driven;
	for_each(device, all)
		if (drives(pool, module, *device))
			*list_add(pool, &driven) = *device + strlen(DEVICES);
	return driven;
}

struct texts files_of_device(struct pool *pool, const char *device)
{
	struct texts owners = matches_of(pool, "/sys/class/infiniband_{verbs,mad}/*/ibdev"),
		     files = {};
	char name[128];

	for_each(owner, owners) {
		const char *directory = pool_chars(pool, *owner, strrchr(*owner, '/') - *owner);

		read_file(name, sizeof(name), "%s", *owner);
		name[strcspn(name, "\n")] = '\0';
		if (text_is(name, device))
			*list_add(pool, &files) =
				pool_printf(pool, "/infiniband/%s", basename(directory));
	}
	return files;
}
