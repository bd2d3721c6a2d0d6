/* SPDX-License-Identifier: GPL-2.0 */
/* From a kernel log to explanations, with repeats merged. */
#ifndef RDMALIFE_LOGS_EXPLAIN_H
#define RDMALIFE_LOGS_EXPLAIN_H

#include "util/json.h"

#define MAX_EXPLANATIONS 1000

/*
 * Appends the explanations to the array, in the log's order. If there are none, says why under
 * "name" and returns an exit status.
 */
int explain_log(FILE *file, const char *name, json_object *answers);

#endif
