/* SPDX-License-Identifier: GPL-2.0 */
/* Findings' keys, and files of keys to be silent about. */
#ifndef RDMALIFE_FINDINGS_SUPPRESS_H
#define RDMALIFE_FINDINGS_SUPPRESS_H

#include "util/json.h"

#define MAX_SUPPRESSIONS 10000
#define KEY_LABEL "Key for --suppress:"

/* Sets "key" to rule:kind:function:culprit, which holds no address, offset or pid. */
void set_finding_key(json_object *finding);

/* Adds the file's patterns to the array. Says what is wrong and returns an exit status. */
int suppressions_read(json_object *patterns, FILE *file, const char *name);
bool is_suppressed(const json_object *patterns, const char *key);

#endif
