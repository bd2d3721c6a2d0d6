// SPDX-License-Identifier: GPL-2.0
/*
 * One thread resets a QP while another does too or, with "send", posts a send to it. "resize"
 * changes max_dest_rd_atomic in place of that reset. With "group", one QP leaves a multicast group
 * while another joins it. The last three wait for their input to end. With "sent", one thread
 * sends and then resets.
 */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <infiniband/verbs.h>

#include "cm_util.h"

static void *reset(void *qp)
{
	CHECK(ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_RESET }, IBV_QP_STATE));
	return NULL;
}

static void move(struct ibv_qp *qp, enum ibv_qp_state state, int mask)
{
	CHECK(ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = state, .port_num = 1 },
			    IBV_QP_STATE | mask));
}

static void *send_to_itself(void *argument)
{
	struct ibv_qp *qp = argument;
	struct ibv_ah_attr path = { .is_global = 1, .port_num = 1, .grh.sgid_index = 1 };
	struct ibv_send_wr send = { .opcode = IBV_WR_SEND, .wr.ud.remote_qpn = qp->qp_num }, *bad;

	move(qp, IBV_QPS_INIT, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY);
	move(qp, IBV_QPS_RTR, 0);
	move(qp, IBV_QPS_RTS, IBV_QP_SQ_PSN);
	CHECK(ibv_query_gid(qp->context, 1, path.grh.sgid_index, &path.grh.dgid));
	send.wr.ud.ah = ibv_create_ah(qp->pd, &path);
	CHECK(!send.wr.ud.ah || ibv_post_send(qp, &send, &bad));
	return NULL;
}

static const union ibv_gid group = { .raw = { [10] = 0xff, 0xff, 239, 1, 1, 1 } };

static void *attach(void *qp)
{
	CHECK(!qp || ibv_attach_mcast(qp, &group, 0));
	return NULL;
}

/* Returns whether the second QP can leave the group again. */
static bool change_members(struct ibv_qp *first, struct ibv_qp *second)
{
	pthread_t other;

	attach(first);
	CHECK(pthread_create(&other, NULL, attach, second));
	getchar();
	CHECK(ibv_detach_mcast(first, &group, 0));
	puts("detached");
	fflush(stdout);
	CHECK(pthread_join(other, NULL));
	return !ibv_detach_mcast(second, &group, 0);
}

int main(int argc, char **argv)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_context *context = devices && *devices ? ibv_open_device(*devices) : NULL;
	struct ibv_pd *pd = context ? ibv_alloc_pd(context) : NULL;
	struct ibv_cq *cq = pd ? ibv_create_cq(context, 4, NULL, NULL, 0) : NULL;
	struct ibv_qp_init_attr attr = {
		.send_cq = cq, .recv_cq = cq, .cap = { 1, 1, 1, 1, 0 }, .qp_type = IBV_QPT_UD
	};
	struct ibv_qp *qp = cq ? ibv_create_qp(pd, &attr) : NULL;
	pthread_t other;

	CHECK(!qp);
	if (argc > 1 && !strcmp(argv[1], "group")) {
		puts(change_members(qp, ibv_create_qp(pd, &attr)) ? "left" : "stuck");
		return 0;
	}
	if (argc > 1 && !strcmp(argv[1], "sent")) {
		send_to_itself(qp);
		reset(qp);
		return 0;
	}
	CHECK(pthread_create(&other, NULL, argc > 1 ? send_to_itself : reset, qp));
	/* The test says when. */
	if (argc > 1)
		getchar();
	if (argc > 1 && !strcmp(argv[1], "resize"))
		CHECK(ibv_modify_qp(qp, &(struct ibv_qp_attr){ .max_dest_rd_atomic = 2 },
				    IBV_QP_MAX_DEST_RD_ATOMIC));
	else
		reset(qp);
	puts("reset");
	fflush(stdout);
	return pthread_join(other, NULL);
}
