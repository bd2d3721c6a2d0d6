// SPDX-License-Identifier: GPL-2.0
/* A reference to rxe0's GID for the address 198.51.100.9. */
#include <linux/inet.h>
#include <rdma/ib_cache.h>

#include "kinds.h"

static void *make(void)
{
	union ib_gid gid;

	ipv6_addr_set_v4mapped(in_aton("198.51.100.9"), (struct in6_addr *)&gid);
	return (void *)rdma_find_gid(rxe, &gid, IB_GID_TYPE_ROCE_UDP_ENCAP, NULL);
}

/* If the address has gone, a work item frees the entry. */
static void destroy(void *attr)
{
	rdma_put_gid_attr(attr);
	flush_workqueue(ib_wq);
}

static void touch(void *attr)
{
	rdma_read_gid_l2_fields(attr, NULL, NULL);
}

static int add_nothing(const struct ib_gid_attr *attr, void **context)
{
	return 0;
}

static int delete_slowly(const struct ib_gid_attr *attr, void **context)
{
	rxe->ops.add_gid = NULL;
	rxe->ops.del_gid = NULL;
	wait_to_go_on();
	return 0;
}

/* rxe has no table of its own. The core calls a driver only if that has both functions. */
static int obstruct(void *attr)
{
	rxe->ops.del_gid = delete_slowly;
	rxe->ops.add_gid = add_nothing;
	return 0;
}

struct subject gid_entry_subject = { "gid_entry", make, destroy, touch, obstruct };
