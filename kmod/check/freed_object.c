// SPDX-License-Identifier: GPL-2.0
#include <linux/fs.h>
#include <linux/netdevice.h>
#include <linux/vmalloc.h>
#include <net/sock.h>

#include "freed_object.h"
#include "ledger.h"
#include "report.h"

/* The contents are left as they are, so that a stale reader does what it would have done. */
unsigned long checksum_of(const struct freed_object *entry)
{
	const unsigned long *word = entry->object, *end = word + entry->size / sizeof(*word);
	unsigned long sum = 0;

	if (entry->ending >= FIRST_SLOW || entry->has_readers)
		return 0;
	for (; word + 8 <= end; word += 8)
		sum = rol64(sum, 1) + word[0] + word[1] + word[2] + word[3] + word[4] + word[5] +
		      word[6] + word[7];
	for (; word < end; word++)
		sum += *word;
	return sum;
}

bool may_leave(const struct freed_object *entry)
{
	return !entry->has_readers || poll_state_synchronize_rcu(entry->grace_period);
}

bool is_dead(const struct freed_object *entry)
{
	const struct net_device *netdev = entry->object;

	if (entry->ending == BY_NETDEV_PUT)
		return netdev->reg_state == NETREG_RELEASED &&
		       kref_read(&netdev->dev.kobj.kref) == 1;
	/* A task that is no RCU reader has nothing that keeps the grace period from ending. */
	return may_leave(entry) || (preemptible() && !rcu_preempt_depth());
}

void give_back(const struct freed_object *entry)
{
	if (checksum_of(entry) != entry->checksum)
		report_change(entry);
	switch (entry->ending) {
	case BY_PUT_PAGE:
		put_page(virt_to_page(entry->object));
		break;
	case BY_FREE_PAGES:
		free_pages((unsigned long)entry->object, entry->order);
		break;
	case BY_KFREE:
		kfree(entry->object);
		break;
	case BY_CACHE:
		kmem_cache_free(entry->cache, entry->object);
		break;
	case BY_VFREE:
		vfree(entry->object);
		break;
	case BY_SK_FREE:
		sk_free(entry->object);
		break;
	case BY_SOCKET_INODE:
		iput(SOCK_INODE(entry->object));
		break;
	case BY_NETDEV_PUT:
		if (is_dead(entry))
			ledger_end((unsigned long)entry->object, entry->size);
		put_device(&((struct net_device *)entry->object)->dev);
		break;
	}
	/* No tail call: `trace --heap` tells the late free from a second one by its caller. */
	barrier();
}
