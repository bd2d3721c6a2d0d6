/* SPDX-License-Identifier: GPL-2.0 */
/* Explanations in words. */
#ifndef RDMALIFE_EXPLAIN_WORDING_H
#define RDMALIFE_EXPLAIN_WORDING_H

#include "explain/report.h"

/* Sets the summary and the next step from the answer's other fields. */
void add_wording(struct pool *pool, struct explanation *answer, const struct log_report *report);

#endif
