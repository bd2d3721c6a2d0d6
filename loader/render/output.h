/* SPDX-License-Identifier: GPL-2.0 */
/* Where the items of a live run go: standard output, and the file of -o. */
#ifndef RDMALIFE_RENDER_OUTPUT_H
#define RDMALIFE_RENDER_OUTPUT_H

#include "model/item.h"

struct output;

/*
 * Says why and returns NULL if "path" cannot be written. The file is untouched until the first
 * item.
 */
struct output *output_new(bool json, const char *path, bool append);
/* If the run has failed since its first item, the file ends with an error. */
void output_free(struct output *output);
/*
 * A sink. The first item is a start, and must last until the last output_reopen(). A destination
 * that fails is named once, and then left out.
 */
void output_item(void *context, struct item item);
/* If the file has been renamed, ends it with these counts and starts a new one. */
void output_reopen(struct output *output, struct summary *rotation);
bool output_failed(const struct output *output);
/* Whether standard output carries JSON. */
bool output_is_json(const struct output *output);

#endif
