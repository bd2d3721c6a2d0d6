/* SPDX-License-Identifier: GPL-2.0 */
/* Files of keys, for the findings to be silent about. */
#ifndef RDMALIFE_MODEL_SUPPRESS_H
#define RDMALIFE_MODEL_SUPPRESS_H

#include <stdbool.h>
#include <stdio.h>

#include "util/pool.h"

#define MAX_SUPPRESSIONS 10000
#define KEY_LABEL "Key for --suppress:"

/* Adds the file's patterns to the list. Says what is wrong and returns an exit status. */
int suppressions_read(struct pool *pool, struct texts *patterns, FILE *file, const char *name);
bool is_suppressed(struct texts patterns, const char *key);

#endif
