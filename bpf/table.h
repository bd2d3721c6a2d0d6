/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The table of records. Each key has one home in an array, which takes a tenth of the instructions
 * of a hash map to reach. A record whose home was taken when it began lives in the hash map.
 */
#ifndef RDMALIFE_TABLE_H
#define RDMALIFE_TABLE_H

#include "maps.h"

static __always_inline __u64 home_of(__u64 key)
{
	return bounded(HOME_OF(key), NR_HOMES);
}

static __always_inline struct record *table_find(__u64 key)
{
	__u64 home = home_of(key);

	if (key != HOME_VACANT && shared.home_keys[home] == key)
		return &shared.homes[home];
	return bpf_map_lookup_elem(&records, &key);
}

static __always_inline struct record *find_record(__u64 address, enum kind kind)
{
	return table_find(RECORD_KEY(address, kind));
}

/* The record is in STATE_LIVE, and the rest of it may be anything. NULL if the table is full. */
static __always_inline struct record *table_add(__u64 key)
{
	__u64 home = home_of(key), tenant;
	struct record *empty;
	__u32 zero = 0;

	if (settings.homes) {
		tenant = __sync_val_compare_and_swap(&shared.home_keys[home], HOME_VACANT, key);
		if (tenant == HOME_VACANT || tenant == key)
			return &shared.homes[home];
	}
	empty = bpf_map_lookup_elem(&blank, &zero);
	if (empty)
		bpf_map_update_elem(&records, &key, empty, BPF_NOEXIST);
	return bpf_map_lookup_elem(&records, &key);
}

/* For the one who has put the record in STATE_EVICTED. */
static __always_inline void table_delete(__u64 key)
{
	__u64 home = home_of(key);

	if (__sync_val_compare_and_swap(&shared.home_keys[home], key, HOME_CLOSED) != key) {
		bpf_map_delete_elem(&records, &key);
		return;
	}
	/* The next tenant can be found before it has begun, and must not pass for a tombstone. */
	shared.homes[home].generation = 0;
	shared.homes[home].in_graveyard = false;
	shared.homes[home].state = STATE_LIVE;
	barrier();
	shared.home_keys[home] = HOME_VACANT;
}

#endif
