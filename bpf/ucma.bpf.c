// SPDX-License-Identifier: GPL-2.0
/* Probes in rdma_ucm. */
#include "probe.h"

static __always_inline bool looks_alive(const struct hit *hit)
{
	/* ucma_close_id() clears the id before the context is freed. */
	return READ_POINTER(hit->address, ucma_context, cm_id) &&
	       is_list(hit->address + OFFSET(ucma_context, mc_list));
}

static __always_inline __u64 name_of(const struct hit *hit)
{
	return 0;
}

static __always_inline __u64 code_of(const struct hit *hit)
{
	return 0;
}

static __always_inline bool still_referenced(const struct hit *hit)
{
	/* The upper bound rules out slab poison. */
	__s64 references = READ_NUMBER(hit->address, ucma_context, ref.refs.counter);

	return references > 0 && references < (1 << 22) &&
	       is_list(hit->address + OFFSET(ucma_context, mc_list));
}

/* One reference is the table's. The context has left that, so no new command can find it. */
static __always_inline __u32 commands_in_flight(struct hit *hit)
{
	if (MEMBER_NUMBER(0, ucma_context, ref.refs.counter) <= 1)
		return 0;
	hit->relative = MEMBER(0, ucma_context, cm_id);
	return FACT_CONTESTED;
}

UCMA_PROBES(AS_PROGRAMS)
GATE_PROGRAM(1 << KIND_UCMA_CTX, 0, 0)
