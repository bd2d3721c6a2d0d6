/* SPDX-License-Identifier: GPL-2.0 */
/* The steps in a tracer's record, as the model has them. */
#ifndef RDMALIFE_MODEL_MOMENTS_H
#define RDMALIFE_MODEL_MOMENTS_H

#include "lifetime.h"
#include "model/object.h"

/* "clock_offset" is BPF's clock less that of the kernel's log. */
struct moment moment_of(const struct step *step, int64_t clock_offset);
/* The CM events among the record's last steps, oldest first. */
struct moments cm_events_of(struct pool *pool, const struct record *record, int64_t clock_offset);

#endif
