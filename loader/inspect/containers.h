/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's lists and xarrays. They may change meanwhile, so callers check what they find. */
#ifndef RDMALIFE_INSPECT_CONTAINERS_H
#define RDMALIFE_INSPECT_CONTAINERS_H

#include "inspect/memory.h"

struct element {
	__u64 index;
	__u64 value;
};

struct entries {
	struct element *all;
	size_t count;
};

/* The caller frees "all". */
struct entries xarray_entries(struct memory *memory, __u64 xarray);
/* "member" is the path of the list_head in each element. */
struct entries list_entries(struct memory *memory, __u64 head, const char *member);
void entries_add(struct entries *entries, __u64 index, __u64 value);
__u64 xarray_load(struct memory *memory, __u64 xarray, __u64 index);
/* Whether the node's successor leads back to it. */
bool is_linked(struct memory *memory, __u64 node);

#define for_each_entry(entry, entries)                    \
	for (const struct element *entry = (entries).all; \
	     entry && entry < (entries).all + (entries).count; entry++)

#endif
