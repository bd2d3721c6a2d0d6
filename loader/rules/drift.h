/* SPDX-License-Identifier: GPL-2.0 */
/* Bringing the tracer's records back in step with the kernel's objects, after it missed something.
 */
#ifndef RDMALIFE_RULES_DRIFT_H
#define RDMALIFE_RULES_DRIFT_H

#include "attach/units.h"
#include "rules/context.h"

struct drift {
	__u64 signs; /* the sum of all signs of trouble, as of the last mending */
	int64_t not_before;
};

/* Mends the records if there is reason to. Unless "last", it may put that off to a later call. */
void drift_check(struct drift *drift, struct context *context, struct units *units, bool last);

#endif
