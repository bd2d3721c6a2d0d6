/* SPDX-License-Identifier: GPL-2.0 */
/* Going through all the memory in which the kernel may keep a pointer. */
#ifndef RDMALIFE_KMEM_SWEEP_H
#define RDMALIFE_KMEM_SWEEP_H

#include "kmem/reader.h"

enum memory_type {
	MEMORY_VARIABLES, /* those of the kernel proper, also the per-CPU ones */
	MEMORY_SLAB,
	MEMORY_PAGES, /* which includes stacks, modules and all else from vmalloc() */
	MEMORY_PAGE_ARRAY, /* of struct page */
};

/* A page, or a part of one. */
struct stretch {
	enum memory_type type;
	__u64 address; /* in the direct map, unless it is of variables */
	const __u64 *words;
	size_t count;
	/* These are of a slab: its struct slab, and its first byte. */
	__u64 slab, slab_start;
};

typedef void (*stretch_fn)(void *context, const struct stretch *stretch);

/*
 * Leaves out free pages, those of processes and of the page cache, and those that the firmware or
 * the hypervisor has. Returns false, with a gap, if this kernel's layout is not known.
 */
bool sweep_memory(struct kmem *kmem, stretch_fn take, void *context);

#endif
