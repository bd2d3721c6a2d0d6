/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The table of records. A key hashes to one place in an array, its home, which takes a tenth of the
 * instructions of a hash map to reach. If another record is there, the new one goes in the hash
 * map.
 */
#ifndef RDMALIFE_ENGINE_TABLE_H
#define RDMALIFE_ENGINE_TABLE_H

#include "needs.h"

static __always_inline __u64 home_of(__u64 key)
{
	return bounded(HOME_OF(key), NR_HOMES);
}

static __always_inline struct record *table_find(__u64 key)
{
	__u64 home = home_of(key);

	if (key != HOME_VACANT && shared.home_keys[home] == key)
		return &shared.homes[home];
	return shared.overflowed ? overflow_find(key) : NULL;
}

static __always_inline struct record *find_record(__u64 address, enum kind kind)
{
	return table_find(RECORD_KEY(address, kind));
}

/* The record is in STATE_LIVE, and the rest of it may be anything. NULL if the table is full. */
static __always_inline struct record *table_add(__u64 key)
{
	__u64 home = home_of(key), tenant;

	if (settings.homes) {
		tenant = __sync_val_compare_and_swap(&shared.home_keys[home], HOME_VACANT, key);
		if (tenant == HOME_VACANT || tenant == key)
			return &shared.homes[home];
	}
	shared.overflowed = true;
	overflow_add(key);
	return overflow_find(key);
}

/* Only the task that has put the record in STATE_EVICTED may call this. */
static __always_inline void table_delete(__u64 key)
{
	__u64 home = home_of(key);

	if (__sync_val_compare_and_swap(&shared.home_keys[home], key, HOME_CLOSED) != key) {
		overflow_delete(key);
		return;
	}
	/* The next record here can be found before it is filled in, and must not look freed. */
	shared.homes[home].generation = 0;
	shared.homes[home].in_graveyard = false;
	shared.homes[home].state = STATE_LIVE;
	barrier();
	shared.home_keys[home] = HOME_VACANT;
}

#endif
