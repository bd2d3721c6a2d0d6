/* SPDX-License-Identifier: GPL-2.0 */
/* Which modules are patched, and with what. */
#ifndef RDMALIFE_MODULES_STATUS_H
#define RDMALIFE_MODULES_STATUS_H

#include "model/machine.h"

struct module_states describe_modules(struct pool *pool);

#endif
