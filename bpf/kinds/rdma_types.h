/* SPDX-License-Identifier: GPL-2.0 */
/* The types of the RDMA core that several kinds read. */
#ifndef RDMALIFE_KINDS_RDMA_TYPES_H
#define RDMALIFE_KINDS_RDMA_TYPES_H

#include "kind.h"

/* clang-format off */
struct ib_device { char name[64]; struct list_head event_handler_list; struct device dev; } CO_RE;
struct ib_gid_attr { struct net_device *ndev; } CO_RE;
struct ib_cm_id { void *cm_handler; void *context; } CO_RE;
struct iw_cm_id { void *cm_handler; void *context; } CO_RE;
struct rdma_cm_id { void *context; void *event_handler; struct work_struct net_work; } CO_RE;
struct swait_queue_head { struct list_head task_list; } CO_RE;
struct completion { struct swait_queue_head wait; } CO_RE;
enum rdma_restrack_type { RDMA_RESTRACK_PD };
/* clang-format on */

struct rdma_restrack_entry {
	bool valid;
	struct kref kref;
	struct completion comp;
	enum rdma_restrack_type type;
} CO_RE;

/* For a probe on rdma_restrack_add(), with which every way of making such an object ends. */
#define TRACKED(outer, number) \
	(MEMBER_NUMBER(0, rdma_restrack_entry, type) == (number) ? OUTER(0, outer, res) : NO_OBJECT)

static __always_inline bool device_looks_alive(__u64 device)
{
	return IS_COUNTED(device, ib_device, dev.kobj.kref.refcount, event_handler_list);
}

/*
 * For an object with an entry for the kernel's resource tracking. A driver may make one for itself
 * without ever setting that entry up. Freeing does not clear the entry, so such an object is alive.
 */
static __always_inline bool resource_looks_alive(__u64 entry, int type, __u64 device)
{
	if (!READ_POINTER(entry, rdma_restrack_entry, comp.wait.task_list.next))
		return device_looks_alive(device);
	return READ_NUMBER(entry, rdma_restrack_entry, type) == type &&
	       IS_COUNTED(entry, rdma_restrack_entry, kref.refcount, comp.wait.task_list);
}

#endif
