/* SPDX-License-Identifier: GPL-2.0 */
/* The table of teardowns in progress: for each task, its outermost of each kind. */
#ifndef RDMALIFE_TEARDOWNS_H
#define RDMALIFE_TEARDOWNS_H

#include "hit.h"
#include "inside.h"
#include "stack.h"
#include "table.h"

#define BUCKET_SIZE 4
#define NR_BUCKETS (MAX_TEARDOWNS / BUCKET_SIZE)

static __always_inline struct teardown *bucket_of(__u32 pid, enum kind kind)
{
	return &shared.teardowns[bounded(pid + kind * 127, NR_BUCKETS) * BUCKET_SIZE];
}

static __always_inline struct teardown *find_teardown(__u32 pid, enum kind kind)
{
	struct teardown *bucket = bucket_of(pid, kind);

#pragma unroll
	for (int i = 0; i < BUCKET_SIZE; i++)
		if (bucket[i].key == TEARDOWN_KEY(pid, kind))
			return &bucket[i];
	return NULL;
}

static __always_inline struct teardown *own_teardown(const struct hit *hit)
{
	return find_teardown(hit->pid, hit->kind);
}

/* Whether the task is tearing down this object, or another that this one's teardown is part of. */
static __noinline int tears_down(const struct use *call, __u64 address, enum kind kind)
{
	const struct teardown *outermost = find_teardown(call->pid, kind);

	return outermost &&
	       (outermost->address == address || outermost->call.return_slot > call->return_slot);
}

static __always_inline bool destroyer_is_inside(const struct hit *hit, const struct record *record)
{
	return (record->destroyer.role != ROLE_DESTROY ||
		tears_down(&record->destroyer, hit->address, hit->kind)) &&
	       still_inside(&record->destroyer, hit->address);
}

static __always_inline bool teardown_has_begun(const struct hit *hit)
{
	const struct teardown *teardown = own_teardown(hit);

	return teardown && teardown->address == hit->address && teardown->call.role == ROLE_DESTROY;
}

static __always_inline struct teardown *claim_teardown(const struct hit *hit)
{
	struct teardown *bucket = bucket_of(hit->pid, hit->kind);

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
	    still_inside(&teardown->call, teardown->address))
		return;
	if (teardown)
		__sync_fetch_and_add(&shared.lost_exits, 1);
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

static long find_outer(__u32 kind, struct slow_message **message)
{
	const struct use *inner = &(*message)->teardown.call;
	const struct teardown *other = find_teardown(inner->pid, kind);

	if (other && other->call.return_slot > inner->return_slot &&
	    still_inside(&other->call, other->address))
		(*message)->nested = true;
	return 0;
}

static __noinline __attribute__((unused)) int send_slow(const struct hit *hit,
							const struct teardown *teardown, __u64 now)
{
	__u64 stack = current_stack(hit->ctx, hit->site);
	struct slow_message *message = bpf_ringbuf_reserve(&messages, sizeof(*message), 0);

	if (!message) {
		lose(LOSS_FINDINGS);
		return 0;
	}
	message->type = MESSAGE_SLOW;
	message->slot = (as_number(teardown) - as_number(shared.teardowns)) / sizeof(*teardown);
	message->teardown = *teardown;
	message->ended = now;
	message->stack = stack;
	message->nested = false;
	bpf_loop(NR_KINDS, find_outer, &message, 0);
	bpf_probe_read_kernel(&message->record, sizeof(message->record),
			      find_record(hit->address, hit->kind));
	bpf_get_current_comm(message->comm, sizeof(message->comm));
	bpf_ringbuf_submit(message, 0);
	return 0;
}

static __always_inline void teardown_ends(const struct hit *hit, __u64 now)
{
	struct teardown *teardown = own_teardown(hit);

	if (!teardown || teardown->address != hit->address)
		return;
	/* A destruction may begin in one function and end in another. */
	if ((teardown->call.role == ROLE_TEARDOWN || hit->role == ROLE_TEARDOWN) &&
	    teardown->call.site != hit->site)
		return;
	if ((__s64)(now - teardown->began) >= (__s64)settings.stuck_after)
		WITH_COPY(send_slow, hit, teardown, now);
	teardown->began = 0;
	barrier();
	teardown->key = 0;
}

#endif
