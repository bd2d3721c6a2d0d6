// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "inspect/containers.h"
#include "util/diag.h"

#define MAX_ENTRIES (1 << 22)
#define MAX_LIST (1 << 20)
#define LIST_TRIES 5
#define XA_SLOTS 64
#define XA_BITS 6

void entries_add(struct entries *entries, __u64 index, __u64 value)
{
	/* The room doubles at each power of two. */
	if (!(entries->count & (entries->count - 1)))
		entries->all = must(
			reallocarray(entries->all, 2 * entries->count + 1, sizeof(*entries->all)));
	entries->all[entries->count++] = (struct element){ index, value };
}

/* Other entries that end in these bits are markers, such as that of a reserved index. */
static bool is_node(__u64 entry)
{
	return (entry & 3) == 2 && entry > 4096;
}

struct xarray_walk {
	struct memory *memory;
	struct entries found;
	__u64 first, last;
	size_t nodes;
};

/* Shifts must fall on the way down, which bounds the depth whatever the memory holds. */
static void walk_node(struct xarray_walk *walk, __u64 entry, __u64 index, __u64 parent_shift)
{
	__u64 slots[XA_SLOTS], shift;

	if (!is_node(entry)) {
		if (entry && !(entry & 3) && index >= walk->first)
			entries_add(&walk->found, index, entry);
		return;
	}
	shift = field(walk->memory, entry - 2, "vmlinux:xa_node.shift");
	if (shift >= parent_shift || walk->found.count >= MAX_ENTRIES ||
	    walk->nodes++ >= MAX_ENTRIES) {
		memory_gap(walk->memory,
			   "part of a table that changed while it was read, or has over %d entries",
			   MAX_ENTRIES);
		return;
	}
	memory_read(walk->memory, field_address(walk->memory, entry - 2, "vmlinux:xa_node.slots"),
		    slots, sizeof(slots));
	for (__u64 i = 0; i < XA_SLOTS; i++) {
		__u64 first = index + (i << shift);

		if (first <= walk->last && first + (1ULL << shift) > walk->first)
			walk_node(walk, slots[i], first, shift);
	}
}

static struct entries xarray_range(struct memory *memory, __u64 xarray, __u64 first, __u64 last)
{
	struct xarray_walk walk = { .memory = memory, .first = first, .last = last };

	walk_node(&walk, field(memory, xarray, "vmlinux:xarray.xa_head"), 0, 32 + XA_BITS);
	return walk.found;
}

struct entries xarray_entries(struct memory *memory, __u64 xarray)
{
	return xarray_range(memory, xarray, 0, UINT32_MAX);
}

__u64 xarray_load(struct memory *memory, __u64 xarray, __u64 index)
{
	struct entries found = xarray_range(memory, xarray, index, index);
	__u64 value = found.count ? found.all->value : 0;

	free(found.all);
	return value;
}

bool is_linked(struct memory *memory, __u64 node)
{
	unsigned int mark = memory_mark(memory);
	bool linked = node && field(memory, node, "vmlinux:list_head.next.prev") == node;

	/* A node that has left its list has poison in place of a successor. */
	memory_forgive(memory, mark);
	return linked;
}

struct entries list_entries(struct memory *memory, __u64 head, const char *member)
{
	struct entries found = {};

	for (int tries = 0; head && tries < LIST_TRIES; tries++) {
		__u64 node = head;

		found.count = 0;
		while (found.count < MAX_LIST && is_linked(memory, node)) {
			node = memory_word(memory, node);
			if (node == head)
				return found;
			entries_add(&found, found.count, container(memory, node, member));
		}
	}
	if (head)
		memory_gap(memory, "the whole of the list %s, which kept changing", member);
	return found;
}
