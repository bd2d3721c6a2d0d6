/* SPDX-License-Identifier: GPL-2.0 */
/* Following frame records is cheap, so arm64 keeps no cache of stacks. */
#ifndef RDMALIFE_ARCH_ARM64_PATHS_H
#define RDMALIFE_ARCH_ARM64_PATHS_H

#include "stack.h"

static __always_inline __u64 stack_of_call(const struct hit *hit, const struct use *call)
{
	return current_stack(hit->ctx, hit->site);
}

static __always_inline __u64 stack_above(void *ctx, __u64 site, __u64 key, __u64 slot)
{
	return current_stack(ctx, site);
}

#endif
