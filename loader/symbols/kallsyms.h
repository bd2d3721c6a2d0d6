/* SPDX-License-Identifier: GPL-2.0 */
/* /proc/kallsyms, for a name that the kernel has more than once. */
#ifndef RDMALIFE_SYMBOLS_KALLSYMS_H
#define RDMALIFE_SYMBOLS_KALLSYMS_H

#include <linux/types.h>

/* The address of the kernel proper's symbol of that name which is nearest to "near", or 0. */
__u64 kallsyms_nearest(const char *name, __u64 near);

#endif
