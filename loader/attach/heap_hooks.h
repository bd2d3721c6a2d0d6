/* SPDX-License-Identifier: GPL-2.0 */
/* The programs of `trace --heap`, on the kernel's allocators and queues. */
#ifndef RDMALIFE_ATTACH_HEAP_HOOKS_H
#define RDMALIFE_ATTACH_HEAP_HOOKS_H

#include "attach/engine.h"
#include "util/pool.h"

struct heap_hooks;

/* What one call of a hook is about. */
enum hook_subject {
	ON_BLOCK = 1, /* one allocation is made or freed */
	ON_BATCH = 2, /* any number are */
	ON_ITEM = 4, /* a work item or its like is queued or run */
	ON_MODULE = 8,
	ON_ANYTHING = ON_BLOCK | ON_BATCH | ON_ITEM | ON_MODULE,
};

/*
 * Follows the RDMA stack and these modules, with room for that many live allocations. On failure,
 * returns NULL and gives the reason. The pool must outlive the hooks.
 */
struct heap_hooks *heap_hooks_new(const struct engine *engine, struct texts modules, __u32 room,
				  struct pool *pool, const char **problem);
/* For when the trace has begun. The calls that were skipped before do not count. */
void heap_hooks_begin(struct heap_hooks *hooks);
/* From the first call on, what the slab gives to anybody is new. Old memory seldom passes for that.
 */
void heap_hooks_note_new_memory(struct heap_hooks *hooks);
bool heap_hooks_is_new_memory(const struct heap_hooks *hooks, __u64 address);
/* The map of counts by struct old_free. */
int heap_hooks_old_frees_fd(const struct heap_hooks *hooks);
/* Whether a bulk call has made or ended any allocation that is followed. */
bool heap_hooks_saw_batches(const struct heap_hooks *hooks);

/* These take NULL, for a trace without --heap. */
void heap_hooks_free(struct heap_hooks *hooks);
bool heap_hooks_follow(const struct heap_hooks *hooks, const char *module);
/* The map of the allocations' records, or -1. */
int heap_hooks_table_fd(const struct heap_hooks *hooks);
/* How many calls about these subjects no program was run for. */
__u64 heap_hooks_missed(struct heap_hooks *hooks, enum hook_subject subjects);
/* Says of which hooks they were. */
void heap_hooks_name_missed(struct heap_hooks *hooks);

#endif
