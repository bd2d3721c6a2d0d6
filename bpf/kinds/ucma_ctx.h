/* SPDX-License-Identifier: GPL-2.0 */
/* Reading rdma_ucm's context for an id. */
#ifndef RDMALIFE_KINDS_UCMA_CTX_H
#define RDMALIFE_KINDS_UCMA_CTX_H

#include "rdma_types.h"

struct ucma_context {
	refcount_t ref;
	struct rdma_cm_id *cm_id;
	struct list_head mc_list;
	struct work_struct close_work;
} CO_RE;

static __always_inline bool context_looks_alive(const struct hit *hit)
{
	/* ucma_close_id() clears the id before the context is freed. */
	return READ_POINTER(hit->address, ucma_context, cm_id) &&
	       is_list(hit->address + OFFSET(ucma_context, mc_list));
}

static __always_inline bool context_is_referenced(const struct hit *hit)
{
	/* The upper bound rules out slab poison. */
	__s64 references = READ_NUMBER(hit->address, ucma_context, ref.refs.counter);

	return references > 0 && references < (1 << 22) &&
	       is_list(hit->address + OFFSET(ucma_context, mc_list));
}

/*
 * One reference belongs to ctx_table, and any other to a command. The context has already left the
 * table, so no new command can find it.
 */
static __always_inline __u32 commands_in_flight(struct hit *hit)
{
	if (MEMBER_NUMBER(0, ucma_context, ref.refs.counter) <= 1)
		return 0;
	hit->relative = RECORD_KEY(MEMBER(0, ucma_context, cm_id), KIND_CM_ID);
	return FACT_CONTESTED;
}

static const struct kind_facts ucma_ctx_facts = {
	.looks_alive = context_looks_alive,
	.referenced = context_is_referenced,
};

#endif
