/* SPDX-License-Identifier: GPL-2.0 */
/* What loggers, consoles and mailers put in front of a line. */
#ifndef RDMALIFE_EXPLAIN_PREFIX_H
#define RDMALIFE_EXPLAIN_PREFIX_H

#include <stdbool.h>
#include <stdint.h>

struct prefix {
	double time; /* 0 if there is none */
	uint32_t host, caller; /* hashes; 0 if there is none */
	bool stamped; /* it is the start of a message, not the rest of a wrapped one */
	bool guessed_host; /* the host may be only the first word of the message */
	bool foreign; /* the line is another program's */
	bool fragment; /* it continues the last line, with no space between */
};

/* Returns the text after the prefix. */
char *prefix_strip(char *line, struct prefix *prefix);
/* The next "[ 12.345678]" in a text that has lost its line breaks, or NULL. */
char *next_stamp(char *text);
/*
 * Returns what follows the pattern, or NULL. In it, 9 is a run of digits, _ any spaces, @ a run of
 * letters and * a word; all else is itself.
 */
char *after(const char *text, const char *pattern);

#endif
