/* SPDX-License-Identifier: GPL-2.0 */
/* The way from an address to the slab object around it. */
#ifndef RDMALIFE_HEAP_SLABS_H
#define RDMALIFE_HEAP_SLABS_H

#include "state.h"

#define PAGE_SIZE (1ULL << heap.pages.shift)

/* clang-format off */
struct kmem_cache { unsigned int size, object_size, red_left_pad; } CO_RE;
struct slab { struct kmem_cache *slab_cache; } CO_RE;
/* clang-format on */

/* Returns the first page of the slab that has this address, or 0. */
static __always_inline __u64 slab_of(__u64 address)
{
	const struct page_layout *layout = &heap.pages;
	__u64 page = page_at(layout, address);

	if (address < layout->start || address >= layout->end)
		return 0;
	page = head_page(page, read_word(page + layout->head_at));
	return (read_word(page + layout->slab_at) & layout->slab_mask) == layout->slab_bits ? page :
											      0;
}

/* The room that each of the slab's objects takes, or 0. */
__noinline __u64 slab_size_of(__u64 address)
{
	__u64 slab = slab_of(address);

	return slab ? LOAD_NUMBER(read_word(slab + OFFSET(slab, slab_cache)), kmem_cache, size) : 0;
}

/* KFENCE gives an object a page to itself, and puts it at either end. */
static __always_inline bool is_fenced(__u64 address)
{
	return address - heap.fenced.start < heap.fenced.size;
}

/* Returns the start of the object, whether that is allocated or free, or 0 if it is in no slab. */
__noinline __u64 slab_object_of(__u64 address)
{
	__u64 slab = slab_of(address), cache, first, size;

	if (!slab || is_fenced(address))
		return 0;
	cache = read_word(slab + OFFSET(slab, slab_cache));
	size = LOAD_NUMBER(cache, kmem_cache, size);
	first = page_address(&heap.pages, slab) + LOAD_NUMBER(cache, kmem_cache, red_left_pad);
	return size ? address - (address - first) % size : 0;
}

#endif
