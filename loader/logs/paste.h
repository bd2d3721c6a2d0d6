/* SPDX-License-Identifier: GPL-2.0 */
/* The first stage: from text as it was pasted to the lines that the kernel printed. */
#ifndef RDMALIFE_LOGS_PASTE_H
#define RDMALIFE_LOGS_PASTE_H

#include <stdio.h>

#include "logs/order.h"

/* A longer line is read in pieces of this size, and nothing of it is lost. */
#define PIECE_BYTES 65536

enum paste_result {
	PASTE_TEXT,
	PASTE_EMPTY,
	PASTE_BINARY,
};

/* Returns one of those, or a negative errno. */
int paste_read(FILE *file, line_fn take, void *context);

#endif
