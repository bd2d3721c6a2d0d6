/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How an allocator is told by its name, among the functions that a kernel exports. Those that
 * rdmalife knows are in kmod/check/wrapped. These are extended regular expressions, which
 * kmod/check/build reads too.
 */
#ifndef RDMALIFE_ALLOCATORS_H
#define RDMALIFE_ALLOCATORS_H

/* Since 6.10, every allocator has the first ending, for the profiling of allocations. */
#define ALLOCATOR_NAMES "_noprof$|^_*(k|kv|v)((m|z|c|re)alloc|free)|^_*kmem_cache_(alloc|free)"
/* Variables, questions, and the allocators of pages, packets and pools, which are not followed. */
#define OTHER_NAMES \
	"_(base|caches|roundup|barrier.*|pfn|init_noprof)$|page|folio|contig|skb|^mempool"

#endif
