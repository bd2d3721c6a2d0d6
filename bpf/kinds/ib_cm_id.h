/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an id of the InfiniBand connection manager. */
#ifndef RDMALIFE_KINDS_IB_CM_ID_H
#define RDMALIFE_KINDS_IB_CM_ID_H

#include "rdma_types.h"

/* clang-format off */
enum ib_cm_event_type { IB_CM_REQ_RECEIVED = 1 };
enum ib_cm_state { IB_CM_LISTEN = 1 };
struct ib_cm_id___state { enum ib_cm_state state; } CO_RE;
struct ib_cm_event { enum ib_cm_event_type event; } CO_RE;
struct cm_work { struct ib_cm_event cm_event; } CO_RE;
/* clang-format on */

/* "id" is its first member, so a pointer to either is the same number. */
struct cm_id_private {
	struct ib_cm_id id;
	struct completion comp;
	refcount_t refcount;
	int listen_sharecount;
} CO_RE;

static __always_inline bool ib_id_looks_alive(const struct hit *hit)
{
	return IS_COUNTED(hit->address, cm_id_private, refcount, comp.wait.task_list);
}

static __always_inline __u64 ib_id_handler_code(const struct hit *hit)
{
	return READ_POINTER(hit->address, ib_cm_id, cm_handler);
}

/* The id that a connection request has made, as it is about to be handed to the listener's user. */
static __always_inline __u64 requested_id(const struct hit *hit)
{
	return MEMBER_NUMBER(1, cm_work, cm_event.event) == IB_CM_REQ_RECEIVED ? ARG(0) : NO_OBJECT;
}

/*
 * Each user of a shared listener destroys it, and only the last one frees it. Another user may
 * still join as that call begins, so a listener counts only if it was seen to be made for one.
 */
static __always_inline __u32 shared_listener(const struct hit *hit)
{
	const struct record *record;

	if (MEMBER_NUMBER(0, ib_cm_id___state, state) != IB_CM_LISTEN)
		return 0;
	record = find_record(hit->address, KIND_IB_CM_ID);
	return record && (__u32)record->state < STATE_FREED &&
			       READ_NUMBER(hit->address, cm_id_private, listen_sharecount) == 1 ?
		       0 :
		       FACT_NOT_NOW;
}

static const struct kind_facts ib_cm_id_facts = {
	.looks_alive = ib_id_looks_alive,
	.code = ib_id_handler_code,
};

#endif
