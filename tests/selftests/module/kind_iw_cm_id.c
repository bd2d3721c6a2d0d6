// SPDX-License-Identifier: GPL-2.0
/* An id of the iWARP connection manager. */
#include <rdma/iw_cm.h>

#include "kinds.h"

static int refuse_request(struct iw_cm_id *id, struct iw_cm_event *event)
{
	return -ECONNREFUSED;
}

static void *make(void)
{
	return iw_create_cm_id(siw, refuse_request, NULL);
}

static void destroy(void *id)
{
	iw_destroy_cm_id(id);
}

/* It knows no such state, and so fails before it looks at the id. */
static void touch(void *id)
{
	struct ib_qp_attr attr = { .qp_state = IB_QPS_ERR };
	int mask;

	iw_cm_init_qp_attr(id, &attr, &mask);
}

OBSTRUCT_IN(siw, iw_destroy_listen, int, (struct iw_cm_id * id), (id))

static int listen_and_obstruct(void *object)
{
	struct iw_cm_id *id = object;

	*(struct sockaddr_in *)&id->local_addr = (struct sockaddr_in){ AF_INET, htons(PORT) };
	return iw_cm_listen(id, 1) ?: obstruct(id);
}

struct subject iw_cm_id_subject = { "iw_cm_id", make, destroy, touch, listen_and_obstruct };
