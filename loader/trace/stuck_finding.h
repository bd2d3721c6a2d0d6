/* SPDX-License-Identifier: GPL-2.0 */
/* The items that the stuck-teardown rule sends. */
#ifndef RDMALIFE_TRACE_STUCK_FINDING_H
#define RDMALIFE_TRACE_STUCK_FINDING_H

#include "trace/context.h"

/* The finding for a teardown that goes on, with its holders. "address" may be 0. */
struct finding describe_stuck(struct context *context, const struct sources *sources,
			      const struct teardown *teardown, __u64 address, struct stack stack);
/* Says that the teardown of that finding has ended, after so many nanoseconds. */
void report_ending(struct context *context, const struct finding *finding, int64_t took);
/* Sends both for a teardown that had ended before the loader could look at it. */
void report_slow(struct context *context, const struct slow_message *message);

#endif
