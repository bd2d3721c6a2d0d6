/* SPDX-License-Identifier: GPL-2.0 */
/* From an address to its page and its slab. */
#ifndef RDMALIFE_KMEM_PAGES_H
#define RDMALIFE_KMEM_PAGES_H

#include <pages.h>

#include "kmem/reader.h"

/* Returns NULL, with a gap, unless the layout leads from a known object to its slab. */
const struct page_layout *page_layout(struct kmem *kmem);
/* The struct slab of the slab that has this address, or 0. */
__u64 slab_of(struct kmem *kmem, __u64 address);

#endif
