/* SPDX-License-Identifier: GPL-2.0 */
/* The drivers of RDMA hardware, and their devices, as sysfs shows them. */
#ifndef RDMALIFE_MODULES_ADAPTERS_H
#define RDMALIFE_MODULES_ADAPTERS_H

#include <stdbool.h>

#include "util/pool.h"

/* Whether it links to the RDMA core and has a driver on some bus. It need have no device. */
bool is_adapter_driver(struct pool *pool, const char *module);
/* The names of the RDMA devices that would go with the module. */
struct texts devices_driven_by(struct pool *pool, const char *module);
/* The paths by which a process may have that device open. */
struct texts files_of_device(struct pool *pool, const char *device);

#endif
