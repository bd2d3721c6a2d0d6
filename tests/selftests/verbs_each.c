// SPDX-License-Identifier: GPL-2.0
/* Makes one verbs object of each kind, changes it and destroys it. With "queues", a CQ and an SRQ.
 */
#include <string.h>
#include <infiniband/verbs.h>

#include "cm_util.h"

#define ACCESS (IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_MW_BIND)

static void use_the_rest(struct ibv_pd *pd, struct ibv_cq *cq, struct ibv_srq *srq)
{
	static char memory[8192];
	struct ibv_qp_init_attr shape = { .send_cq = cq,
					  .recv_cq = cq,
					  .srq = srq,
					  .cap = { 2, 2, 1, 1, 0 },
					  .qp_type = IBV_QPT_UD };
	struct ibv_qp_attr start = { .qp_state = IBV_QPS_INIT, .port_num = 1 };
	struct ibv_ah_attr path = { .is_global = 1, .port_num = 1, .grh.hop_limit = 1 };
	union ibv_gid group = { .raw = { 0xff, 0x12, [15] = 1 } };
	struct ibv_mr *mr = ibv_reg_mr(pd, memory, sizeof(memory), ACCESS);
	struct ibv_mw *mw = ibv_alloc_mw(pd, IBV_MW_TYPE_2);
	struct ibv_qp *qp = ibv_create_qp(pd, &shape);
	struct ibv_ah *ah;

	CHECK(!mr || !mw || !qp || ibv_query_gid(pd->context, 1, 0, &path.grh.dgid));
	ah = ibv_create_ah(pd, &path);
	CHECK(!ah || ibv_modify_qp(qp, &start,
				   IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY));
	CHECK(ibv_query_qp(qp, &start, IBV_QP_STATE, &shape));
	CHECK(ibv_attach_mcast(qp, &group, 0) || ibv_detach_mcast(qp, &group, 0));
	CHECK(ibv_resize_cq(cq, 64));
	CHECK(ibv_modify_srq(srq, &(struct ibv_srq_attr){ .max_wr = 64 }, IBV_SRQ_MAX_WR));
	CHECK(ibv_destroy_ah(ah) || ibv_destroy_qp(qp) || ibv_dealloc_mw(mw) || ibv_dereg_mr(mr));
}

int main(int argc, char **argv)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_context *context;
	struct ibv_srq *srq;
	struct ibv_pd *pd;
	struct ibv_cq *cq;

	CHECK(!devices || !*devices);
	context = ibv_open_device(*devices);
	CHECK(!context);
	pd = ibv_alloc_pd(context);
	cq = ibv_create_cq(context, 4, NULL, NULL, 0);
	CHECK(!pd || !cq);
	srq = ibv_create_srq(pd, &(struct ibv_srq_init_attr){ .attr = { 4, 1, 0 } });
	CHECK(!srq);
	if (argc < 2 || strcmp(argv[1], "queues") != 0)
		use_the_rest(pd, cq, srq);
	CHECK(ibv_destroy_srq(srq) || ibv_destroy_cq(cq) || ibv_dealloc_pd(pd) ||
	      ibv_close_device(context));
	ibv_free_device_list(devices);
	return 0;
}
