/* SPDX-License-Identifier: GPL-2.0 */
/* The allocators of the running kernel that the hooks of --heap may not meet. */
#ifndef RDMALIFE_ATTACH_ALLOCATORS_H
#define RDMALIFE_ATTACH_ALLOCATORS_H

#include "util/pool.h"

struct texts unknown_allocators(struct pool *pool);

#endif
