// SPDX-License-Identifier: GPL-2.0
#include <linux/bitmap.h>
#include <linux/export.h>
#include <linux/kernel.h>

#include "blocks.h"
#include "paths.h"

/* No two calls are nearer than this. The bits cover 16 MiB of addresses, and then wrap. */
#define GRANULE 4
#define NR_BITS (1 << 22)

static DECLARE_BITMAP(seen, NR_BITS);

void blocks_forget(void)
{
	bitmap_zero(seen, NR_BITS);
}

/* A kernel with KCOV has this function itself. */
#ifndef CONFIG_KCOV
void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void)
{
	unsigned long bit = _RET_IP_ / GRANULE % NR_BITS;

	if (static_branch_unlikely(&exploring) && !test_bit(bit, seen) &&
	    !test_and_set_bit(bit, seen))
		paths_say("ran %pB\n", (void *)_RET_IP_);
}
EXPORT_SYMBOL(__sanitizer_cov_trace_pc);
#endif
