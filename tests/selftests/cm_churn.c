// SPDX-License-Identifier: GPL-2.0
/*
 * Creates, binds, listens on and destroys ids, one after the other, so that addresses are reused.
 * With KEEP, it then makes that many with no address, says so, and waits to be killed.
 */
#include <stdio.h>
#include <unistd.h>
#include <rdma/rdma_cma.h>

#include "cm_util.h"

int main(int argc, char **argv)
{
	struct rdma_event_channel *channel;
	struct sockaddr_in address;
	struct rdma_cm_id *id, *keeper;

	if (argc != 3 && argc != 4)
		errx(2, "usage: cm_churn ADDRESS COUNT [KEEP]");
	address = ipv4(argv[1], 0);
	channel = rdma_create_event_channel();
	CHECK(!channel);
	/* Without it, librdmacm would allocate a protection domain for every id. */
	CHECK(rdma_create_id(channel, &keeper, NULL, RDMA_PS_TCP));
	CHECK(rdma_bind_addr(keeper, SA(address)));

	for (long left = number(argv[2]); left; left--) {
		CHECK(rdma_create_id(channel, &id, NULL, RDMA_PS_TCP));
		CHECK(rdma_bind_addr(id, SA(address)));
		CHECK(rdma_listen(id, 1));
		CHECK(rdma_destroy_id(id));
	}
	if (argc == 3)
		return 0;
	for (long left = number(argv[3]); left; left--)
		CHECK(rdma_create_id(channel, &id, NULL, RDMA_PS_TCP));
	puts("kept");
	fflush(stdout);
	return pause();
}
