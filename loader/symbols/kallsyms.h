/* SPDX-License-Identifier: GPL-2.0 */
/* /proc/kallsyms, for what a search by one name cannot tell. */
#ifndef RDMALIFE_SYMBOLS_KALLSYMS_H
#define RDMALIFE_SYMBOLS_KALLSYMS_H

#include <linux/types.h>

#include "util/pool.h"

/* The address of the kernel proper's symbol of that name which is nearest to "near", or 0. */
__u64 kallsyms_nearest(const char *name, __u64 near);
/* The names of all that the kernel proper exports to modules. */
struct texts kallsyms_exports(struct pool *pool);

#endif
