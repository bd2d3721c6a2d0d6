/* SPDX-License-Identifier: GPL-2.0 */
/* The stuck-teardown rule. */
#ifndef RDMALIFE_RULES_STUCK_H
#define RDMALIFE_RULES_STUCK_H

#include "rules/context.h"

struct stuck;

struct stuck *stuck_new(struct context *context, int64_t after_ns);
void stuck_free(struct stuck *stuck);
/* Reports the teardowns that are overdue, and those that have since ended. Returns when to call
 * again. */
int64_t stuck_check(struct stuck *stuck);
/* How many were reported and have not ended. */
int64_t stuck_count(const struct stuck *stuck);

#endif
