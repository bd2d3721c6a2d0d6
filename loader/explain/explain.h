/* SPDX-License-Identifier: GPL-2.0 */
/* From a kernel log to explanations, with repeats merged. */
#ifndef RDMALIFE_EXPLAIN_EXPLAIN_H
#define RDMALIFE_EXPLAIN_EXPLAIN_H

#include "explain/paste.h"

#define MAX_EXPLANATIONS 1000

/*
 * Adds the explanations to the list, in the log's order. If there are none, says why under
 * "name" and returns an exit status.
 */
int explain_log(FILE *file, const char *name, text_fn as_text, struct pool *pool,
		struct explanations *answers);

#endif
