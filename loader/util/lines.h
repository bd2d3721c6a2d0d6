/* SPDX-License-Identifier: GPL-2.0 */
/* Reads text by lines in constant memory, as UTF-8 or UTF-16, with any line ending. */
#ifndef RDMALIFE_UTIL_LINES_H
#define RDMALIFE_UTIL_LINES_H

#include <stdbool.h>
#include <stdio.h>

struct line {
	char *text; /* UTF-8, without its ending; a NUL in the input is a space here */
	size_t length;
	size_t number;
	bool cut; /* it was longer than the limit, and the next line is the rest */
};

struct lines;

struct lines *lines_new(FILE *file, size_t limit);
void lines_free(struct lines *lines);
/* Returns 1 with a line that is valid until the next call, 0 at the end, or a negative errno. */
int lines_next(struct lines *lines, struct line *line);

#endif
