/* SPDX-License-Identifier: GPL-2.0 */
/* The monotonic clock, which is also the one that BPF reads. */
#ifndef RDMALIFE_UTIL_CLOCK_H
#define RDMALIFE_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NS_PER_SECOND INT64_C(1000000000)
#define NS_PER_MS INT64_C(1000000)

static inline int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

#endif
