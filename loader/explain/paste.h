/* SPDX-License-Identifier: GPL-2.0 */
/* The first stage: from text as it was pasted to the lines that the kernel printed. */
#ifndef RDMALIFE_EXPLAIN_PASTE_H
#define RDMALIFE_EXPLAIN_PASTE_H

#include <stdio.h>

#include "explain/order.h"
#include "model/item.h"

/* A longer line is read in pieces of this size, and nothing of it is lost. */
#define PIECE_BYTES 65536

enum paste_result {
	PASTE_TEXT,
	PASTE_EMPTY,
	PASTE_BINARY,
};

/* Prints an item as text. A finding in a saved trace is read in that form. */
typedef void (*text_fn)(FILE *out, struct item item);

/* Returns an enum paste_result, or a negative errno. */
int paste_read(FILE *file, text_fn as_text, line_fn take, void *context);

#endif
