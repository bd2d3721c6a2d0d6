/* SPDX-License-Identifier: GPL-2.0 */
/* What bpf/arch/x86/inside.h proves, for a process that can only read memory. */
#ifndef RDMALIFE_KMEM_CALLS_H
#define RDMALIFE_KMEM_CALLS_H

#include "kmem/history.h"

/* Whether the task is still inside that call, on that object. */
bool call_goes_on(const struct history *history, const struct use *use, __u64 object);

#endif
