/* SPDX-License-Identifier: GPL-2.0 */
/* One object that a checked module has freed, and how the kernel is given it back. */
#ifndef RDMALIFE_FREED_OBJECT_H
#define RDMALIFE_FREED_OBJECT_H

#include "allocations.h"

/* How an object will really be freed. */
enum ending {
	BY_PUT_PAGE,
	BY_FREE_PAGES,
	BY_KFREE,
	BY_CACHE,
	/* These need a task to free them. They stay for seconds, and longer if there is room. */
	FIRST_SLOW,
	BY_VFREE = FIRST_SLOW,
	BY_SOCKET_INODE,
	BY_SK_FREE, /* it may pin a module or a namespace */
	BY_NETDEV_PUT, /* it is in use until free_netdev() and its last put_device() */
};

struct freed_object {
	void *object;
	u32 size;
	enum ending ending : 8;
	u8 order; /* of pages */
	bool has_readers; /* under RCU, until the grace period is over */
	bool pins; /* it keeps more than memory, and so stays only for seconds */
	struct actor maker, freer;
	struct kmem_cache *cache;
	unsigned long since; /* in jiffies */
	unsigned long grace_period;
	unsigned long checksum;
	struct hlist_node in_page; /* with the others that begin in its page */
};

/* It is 0 for those that may still change. */
unsigned long checksum_of(const struct freed_object *entry);
/* Whether no RCU reader can still have it. */
bool may_leave(const struct freed_object *entry);
/* Whether the current task may no longer touch it. */
bool is_dead(const struct freed_object *entry);
/* Reports a change since its free, and really frees it. */
void give_back(const struct freed_object *entry);

#endif
