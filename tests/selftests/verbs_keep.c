// SPDX-License-Identifier: GPL-2.0
/* Makes a PD, an MR and an SRQ, and leaves a child behind that keeps them until it is killed. */
#include <unistd.h>
#include <infiniband/verbs.h>

#include "cm_util.h"

int main(void)
{
	static char buffer[4096];
	struct ibv_srq_init_attr srq = { .attr = { .max_wr = 4, .max_sge = 1 } };
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_context *context = NULL;
	struct ibv_pd *pd;

	for (; devices && *devices && !context; devices++)
		if ((*devices)->transport_type == IBV_TRANSPORT_IB)
			context = ibv_open_device(*devices);
	pd = context ? ibv_alloc_pd(context) : NULL;
	CHECK(!pd || !ibv_reg_mr(pd, buffer, sizeof(buffer), 0) || !ibv_create_srq(pd, &srq));
	CHECK(daemon(0, 0));
	return pause();
}
