/* SPDX-License-Identifier: GPL-2.0 */
/* The stuck-teardown rule: deciding which teardowns have taken too long. */
#ifndef RDMALIFE_TRACE_STUCK_H
#define RDMALIFE_TRACE_STUCK_H

#include "trace/context.h"

struct stuck;

struct stuck *stuck_new(struct context *context, int64_t after_ns);
void stuck_free(struct stuck *stuck);
/* Reports the teardowns that are overdue, and those that have ended. Returns when to call again. */
int64_t stuck_check(struct stuck *stuck);
/* For the start of the trace: takes on the teardowns that are already waiting. */
void stuck_find_older(struct stuck *stuck);
/* How many of those have neither ended nor been reported. */
size_t stuck_undecided(const struct stuck *stuck);
/* Reports a teardown that was overdue and has ended, unless stuck_check() saw it meanwhile. */
void stuck_take_slow(struct stuck *stuck, const struct slow_message *message, bool calls_were_lost);
/* How many were reported and have not ended. */
int64_t stuck_count(const struct stuck *stuck);

#endif
