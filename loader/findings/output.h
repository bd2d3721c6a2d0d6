/* SPDX-License-Identifier: GPL-2.0 */
/* Where the records of a live run go: standard output, and the file of -o. */
#ifndef RDMALIFE_FINDINGS_OUTPUT_H
#define RDMALIFE_FINDINGS_OUTPUT_H

#include "util/json.h"

struct output;

/* Says why and returns NULL if "path" cannot be written. Until the first record, it is untouched.
 */
struct output *output_new(bool json, const char *path, bool append);
/* If the file has been renamed, ends it with "rotation" and starts a new one. Takes over the
 * record. */
void output_reopen(struct output *output, json_object *rotation);
/* If the run has failed since its first record, the file ends with an "error" record. */
void output_free(struct output *output);
/* Takes over the record. A destination that fails is named once, and then left out. */
void output_record(struct output *output, json_object *record);
bool output_failed(const struct output *output);
/* Whether standard output carries JSON. */
bool output_is_json(const struct output *output);

#endif
