/* SPDX-License-Identifier: GPL-2.0 */
/* The table of teardowns in progress: for each task, its outermost of each kind. */
#ifndef RDMALIFE_TEARDOWNS_H
#define RDMALIFE_TEARDOWNS_H

#include "hit.h"
#include "inside.h"

#define BUCKET_SIZE 4
#define NR_BUCKETS (MAX_TEARDOWNS / BUCKET_SIZE)

static __always_inline struct teardown *bucket_of(const struct hit *hit)
{
	return &shared.teardowns[bounded(hit->pid + hit->kind * 127, NR_BUCKETS) * BUCKET_SIZE];
}

static __always_inline struct teardown *own_teardown(const struct hit *hit)
{
	struct teardown *bucket = bucket_of(hit);

#pragma unroll
	for (int i = 0; i < BUCKET_SIZE; i++)
		if (bucket[i].key == TEARDOWN_KEY(hit->pid, hit->kind))
			return &bucket[i];
	return NULL;
}

static __always_inline bool teardown_has_begun(const struct hit *hit)
{
	const struct teardown *teardown = own_teardown(hit);

	return teardown && teardown->address == hit->address && teardown->call.role == ROLE_DESTROY;
}

static __always_inline struct teardown *claim_teardown(const struct hit *hit)
{
	struct teardown *bucket = bucket_of(hit);

#pragma unroll
	for (int i = 0; i < BUCKET_SIZE; i++)
		if (!__sync_val_compare_and_swap(&bucket[i].key, 0,
						 TEARDOWN_KEY(hit->pid, hit->kind)))
			return &bucket[i];
	return NULL;
}

static __always_inline void teardown_begins(const struct hit *hit, const struct use *call,
					    __u64 now)
{
	struct teardown *teardown = own_teardown(hit);

	/* If it is not further up this stack, its exit was lost. */
	if (teardown && teardown->call.return_slot > call->return_slot &&
	    still_inside(&teardown->call))
		return;
	teardown = teardown ?: claim_teardown(hit);
	if (!teardown) {
		lose(LOSS_TEARDOWNS);
		return;
	}
	teardown->began = 0;
	barrier();
	teardown->address = hit->address;
	teardown->call = *call;
	barrier();
	teardown->began = now;
}

static __always_inline void teardown_ends(const struct hit *hit)
{
	struct teardown *teardown = own_teardown(hit);

	if (!teardown || teardown->address != hit->address)
		return;
	/* A destruction may begin in one function and end in another. */
	if ((teardown->call.role == ROLE_TEARDOWN || hit->role == ROLE_TEARDOWN) &&
	    teardown->call.site != hit->site)
		return;
	teardown->began = 0;
	barrier();
	teardown->key = 0;
}

#endif
