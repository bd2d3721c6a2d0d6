// SPDX-License-Identifier: GPL-2.0
/* For LD_PRELOAD: runs the shell command in $BEFORE_CONNECT before each rdma_connect(). */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <errno.h>
#include <rdma/rdma_cma.h>
#include <stdlib.h>

int rdma_connect(struct rdma_cm_id *id, struct rdma_conn_param *conn_param)
{
	typeof(&rdma_connect) next = dlsym(RTLD_NEXT, "rdma_connect");
	const char *command = getenv("BEFORE_CONNECT");

	if (command && system(command)) {
		errno = ECANCELED;
		return -1;
	}
	return next(id, conn_param);
}
