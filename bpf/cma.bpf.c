// SPDX-License-Identifier: GPL-2.0
/* Probes in rdma_cm. */
#include "probe.h"

static __always_inline bool looks_alive(const struct hit *hit)
{
	/* _destroy_id() waits for the count to reach zero. */
	return READ_NUMBER(hit->address, rdma_id_private, refcount.refs.counter) > 0 &&
	       is_list(hit->address + OFFSET(rdma_id_private, mc_list));
}

static __always_inline __u64 name_of(const struct hit *hit)
{
	return 0;
}

static __always_inline __u64 code_of(const struct hit *hit)
{
	return hit->role == ROLE_CREATE ? function_argument(hit, 1) :
					  READ_POINTER(hit->address, rdma_cm_id, event_handler);
}

static __always_inline bool still_referenced(const struct hit *hit)
{
	return false;
}

/* A listener's children are made by a worker, but belong to whoever listens. */
static __always_inline __u32 created_id(struct hit *hit)
{
	hit->relative = ARG(5);
	return 0;
}

/* Handlers run under the mutex that rdma_destroy_id() is about to take. */
static __always_inline __u64 handler_task(const struct hit *hit)
{
	return read_word(hit->address + OFFSET(rdma_id_private, handler_mutex.owner)) &
	       ~MUTEX_FLAGS;
}

static __always_inline __u32 handler_lock(const struct hit *hit)
{
	return handler_task(hit) == bpf_get_current_task() ? FACT_OWN_HANDLER : 0;
}

static __always_inline __u32 in_id_table(struct hit *hit)
{
	__u64 node = hit->address + OFFSET(rdma_id_private, id_list_entry);

	if (MEMBER(0, rdma_id_private, id_list_entry.next) != node)
		hit->node = node;
	return 0;
}

/*
 * A bind sets the state first and the bind list last, and a listen reads the list if reuseaddr is
 * set. A wildcard listener's children have no list either, but never have reuseaddr.
 */
static __always_inline __u32 unfinished_bind(const struct hit *hit)
{
	if (READ_NUMBER(hit->address, rdma_id_private, reuseaddr) &&
	    READ_NUMBER(hit->address, rdma_id_private, state) ==
		    (__s64)bpf_core_enum_value(enum rdma_cm_state, RDMA_CM_ADDR_BOUND) &&
	    !READ_POINTER(hit->address, rdma_id_private, bind_list))
		return FACT_UNREADY;
	return 0;
}

CMA_PROBES(AS_PROGRAMS)
GATE_PROGRAM(1 << KIND_CM_ID, unfinished_bind(hit), handler_task(hit))
