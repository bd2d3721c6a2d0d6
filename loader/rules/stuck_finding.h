/* SPDX-License-Identifier: GPL-2.0 */
/* The records that the stuck-teardown rule writes. */
#ifndef RDMALIFE_RULES_STUCK_FINDING_H
#define RDMALIFE_RULES_STUCK_FINDING_H

#include "rules/context.h"

/* Returns the finding for a teardown that goes on, with its holders. "address" may be 0. */
json_object *describe_stuck(struct context *context, const struct sources *sources,
			    const struct teardown *teardown, __u64 address, json_object *stack);
/* Says that the teardown of that finding has ended, after so many nanoseconds. */
void report_ending(struct context *context, int64_t finding, json_object *object, int64_t took);
/* Writes both for a teardown that had ended before the loader could look at it. */
void report_slow(struct context *context, const struct slow_message *message);

#endif
