/* SPDX-License-Identifier: GPL-2.0 */
/* Bugs that can be told from their stacks. */
#ifndef RDMALIFE_EXPLAIN_KNOWN_BUGS_H
#define RDMALIFE_EXPLAIN_KNOWN_BUGS_H

#include "explain/report.h"

/* Lists are as for is_listed(). A NULL list asks for nothing. */
struct known_bug {
	const char *name, *what;
	enum fault fault;
	bool common_sign; /* the sign counts only where the log shows the allocation */
	/* Without a frame from this list in the stack of the access, it is not even alike. */
	const char *sign;
	/* The rest tells the bug from one that resembles it. */
	const char *at, *through, *made_in, *freed_through;
	const char *object, *rule;
	const char *upstream, *patch;
};

/* It ends with one that has no name. */
extern const struct known_bug known_bugs[];

#endif
