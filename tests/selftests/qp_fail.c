// SPDX-License-Identifier: GPL-2.0
/* Asks for an RC QP with no room for the provider's answer, so that its creation fails midway. */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>
#include <infiniband/verbs.h>
#include <rdma/ib_user_verbs.h>

#include "cm_util.h"

#define PROVIDER_ANSWER 64

int main(void)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_context *context = devices && *devices ? ibv_open_device(*devices) : NULL;
	struct ibv_pd *pd = context ? ibv_alloc_pd(context) : NULL;
	struct ibv_cq *cq = pd ? ibv_create_cq(context, 4, NULL, NULL, 0) : NULL;
	size_t page = getpagesize(), answer = sizeof(struct ib_uverbs_create_qp_resp);
	char *pages =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct {
		struct ib_uverbs_cmd_hdr header;
		struct ib_uverbs_create_qp qp;
	} request = { .header = { IB_USER_VERBS_CMD_CREATE_QP, sizeof(request) / 4,
				  (answer + PROVIDER_ANSWER) / 4 } };

	CHECK(!cq || pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE));
	request.qp.response = (uintptr_t)(pages + page - answer);
	request.qp.pd_handle = pd->handle;
	request.qp.send_cq_handle = request.qp.recv_cq_handle = cq->handle;
	request.qp.max_send_wr = request.qp.max_recv_wr = 1;
	request.qp.qp_type = IBV_QPT_RC;
	CHECK(write(context->cmd_fd, &request, sizeof(request)) >= 0 || errno != EFAULT);
	return 0;
}
