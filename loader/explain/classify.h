/* SPDX-License-Identifier: GPL-2.0 */
/* The third stage: what a report is about. */
#ifndef RDMALIFE_EXPLAIN_CLASSIFY_H
#define RDMALIFE_EXPLAIN_CLASSIFY_H

#include "explain/report.h"

/* Nothing in the answer depends on how the report was pasted. */
struct explanation classify(struct pool *pool, const struct log_report *report);

#endif
