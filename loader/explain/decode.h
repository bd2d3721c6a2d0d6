/* SPDX-License-Identifier: GPL-2.0 */
/* Undoing the escapes and markup that a line picks up on its way from the kernel. */
#ifndef RDMALIFE_EXPLAIN_DECODE_H
#define RDMALIFE_EXPLAIN_DECODE_H

#include <stdbool.h>

/* Both work in place, and only shorten the text. */
void decode_markup(char *text);
/*
 * "=20" is also the end of "pid=20", so only "=3D" is undone until the text is known to be quoted.
 */
void decode_quoted_printable(char *text, bool *quoted);

#endif
