// SPDX-License-Identifier: GPL-2.0
/* An id of the InfiniBand connection manager. */
#include <rdma/ib_cm.h>

#include "kinds.h"

static DECLARE_COMPLETION(requested);

/* The listener cannot be freed while this runs. The error rejects the request. */
static int take_request(struct ib_cm_id *id, const struct ib_cm_event *event)
{
	complete(&requested);
	wait_to_go_on();
	return -ECONNREFUSED;
}

static void *make(void)
{
	return ib_create_cm_id(rxe, take_request, NULL);
}

static void destroy(void *id)
{
	ib_destroy_cm_id(id);
}

/* It knows no such state, and so fails before it looks at the id. */
static void touch(void *id)
{
	struct ib_qp_attr attr = { .qp_state = IB_QPS_ERR };
	int mask;

	ib_cm_init_qp_attr(id, &attr, &mask);
}

/* An error makes rdma_cm destroy the id. */
static int connect_once(struct rdma_cm_id *id, struct rdma_cm_event *event)
{
	struct rdma_conn_param parameters = { .qp_num = 1000 };

	if (event->event == RDMA_CM_EVENT_ADDR_RESOLVED)
		return rdma_resolve_route(id, TIMEOUT_MS);
	if (event->event == RDMA_CM_EVENT_ROUTE_RESOLVED)
		return rdma_connect_locked(id, &parameters);
	return -ECONNRESET;
}

static int obstruct(void *listener)
{
	struct rdma_cm_id *client = new_id(connect_once);
	int err = PTR_ERR_OR_ZERO(client)						  ?:
			  ib_cm_listen(listener, cpu_to_be64((RDMA_PS_TCP << 16) + PORT)) ?:
			  resolve(client);

	return err ?: wait_for_completion_killable(&requested);
}

struct subject ib_cm_id_subject = { "ib_cm_id", make, destroy, touch, obstruct };
