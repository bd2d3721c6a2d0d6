/* SPDX-License-Identifier: GPL-2.0 */
/* A watchpoint on x86-64 traps after the write, whichever instruction has made it. */
#ifndef RDMALIFE_ARCH_X86_WATCHPOINTS_H
#define RDMALIFE_ARCH_X86_WATCHPOINTS_H

#include "kernel.h"

static __always_inline bool can_watch_counters(void)
{
	return true;
}

static __always_inline __s32 unwritten_change(void *ctx)
{
	return 0;
}

#endif
