/* SPDX-License-Identifier: GPL-2.0 */
/* Correcting the tracer's records by the kernel's memory, after it has missed something. */
#ifndef RDMALIFE_TRACE_DRIFT_H
#define RDMALIFE_TRACE_DRIFT_H

#include "attach/probe_sets.h"
#include "trace/context.h"

struct drift {
	__u64 signs; /* the sum of all signs of trouble, as of the last mending */
	bool recent; /* that mending was for a new sign */
	int64_t not_before;
};

/* Mends the records if there is reason to. Unless "last", it may put that off to a later call. */
void drift_check(struct drift *drift, struct context *context, struct probe_sets *sets, bool last);

#endif
