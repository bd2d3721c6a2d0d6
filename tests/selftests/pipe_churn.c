// SPDX-License-Identifier: GPL-2.0
/* System calls and allocations that have nothing to do with RDMA. */
#include <unistd.h>

#include "cm_util.h"

int main(int argc, char **argv)
{
	char data[64] = "";
	int ends[2];

	if (argc != 2)
		errx(2, "usage: pipe_churn COUNT");
	for (long left = number(argv[1]); left; left--) {
		CHECK(pipe(ends));
		CHECK(write(ends[1], data, sizeof(data)) < 0 ||
		      read(ends[0], data, sizeof(data)) < 0);
		CHECK(close(ends[0]) || close(ends[1]));
	}
	return 0;
}
