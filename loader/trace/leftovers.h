/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A quick look at what one run of a command has left, to tell whether it needs a closer one. A
 * plain run leaves some things too, such as a ring's new buffers. Those sites linger.
 */
#ifndef RDMALIFE_TRACE_LEFTOVERS_H
#define RDMALIFE_TRACE_LEFTOVERS_H

#include "trace/context.h"
#include "util/clock.h"

struct site_ids LIST_OF(__u64);

void learn_lingering(struct context *context, struct site_ids *lingering, int64_t since);
struct times births_of_leftovers(struct context *context, struct pool *pool,
				 struct site_ids lingering, int64_t since);

#endif
