/* SPDX-License-Identifier: GPL-2.0 */
/* How a kernel describes its pages. The loader finds that out, and BPF is told. */
#ifndef RDMALIFE_PAGES_H
#define RDMALIFE_PAGES_H

#include <linux/types.h>

struct page_layout {
	/* Where page 0 would be in the direct map, and where its struct page would be. */
	__u64 direct_map, page_array;
	/* The addresses of the direct map. */
	__u64 start, end;
	__u64 shift; /* of a page's size */
	__u64 struct_size;
	/* The offset of the word by which a tail page leads to its head. */
	__u64 head_at;
	/* A head page is a slab's if the word at this offset has these bits under this mask. */
	__u64 slab_at, slab_mask, slab_bits;
};

static inline __attribute__((always_inline)) __u64 page_at(const struct page_layout *layout,
							   __u64 address)
{
	return layout->page_array +
	       ((address - layout->direct_map) >> layout->shift) * layout->struct_size;
}

/* The reverse, which gives the page's first byte. */
static inline __attribute__((always_inline)) __u64 page_address(const struct page_layout *layout,
								__u64 page)
{
	return layout->direct_map +
	       ((page - layout->page_array) / layout->struct_size << layout->shift);
}

/*
 * "link" is the page's word at head_at, which is odd in a tail page. The rest is the address of the
 * head, or in the newest kernels a mask that makes that address. No address has so many bits set.
 */
static inline __attribute__((always_inline)) __u64 head_page(__u64 page, __u64 link)
{
	if (!(link & 1))
		return page;
	return ~link >> 30 ? link - 1 : page & link;
}

#endif
