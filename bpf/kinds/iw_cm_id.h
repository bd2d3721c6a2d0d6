/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an id of the iWARP connection manager. */
#ifndef RDMALIFE_KINDS_IW_CM_ID_H
#define RDMALIFE_KINDS_IW_CM_ID_H

#include "rdma_types.h"

/* "id" is its first member, so a pointer to either is the same number. */
struct iwcm_id_private {
	struct iw_cm_id id;
	struct completion destroy_comp;
	refcount_t refcount;
} CO_RE;

static __always_inline bool iw_id_looks_alive(const struct hit *hit)
{
	return IS_COUNTED(hit->address, iwcm_id_private, refcount, destroy_comp.wait.task_list);
}

static __always_inline __u64 iw_id_handler_code(const struct hit *hit)
{
	return READ_POINTER(hit->address, iw_cm_id, cm_handler);
}

/*
 * dealloc_work_entries() comes before the free, but also after an allocation has failed. Where that
 * is inlined, the put of the last reference stands for it.
 */
static __always_inline __u32 iw_id_in_use(const struct hit *hit, int last)
{
	return READ_NUMBER(hit->address, iwcm_id_private, refcount.refs.counter) != last ?
		       FACT_NOT_NOW :
		       0;
}

static const struct kind_facts iw_cm_id_facts = {
	.looks_alive = iw_id_looks_alive,
	.code = iw_id_handler_code,
};

#endif
