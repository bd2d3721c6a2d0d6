/* SPDX-License-Identifier: GPL-2.0 */
/* What a report in a kernel log is about. */
#ifndef RDMALIFE_MODEL_EXPLANATION_H
#define RDMALIFE_MODEL_EXPLANATION_H

#include "model/values.h"

/* The frames of a stack that are read. */
#define MAX_EXPLAINED_FRAMES 64

struct bug_match {
	const char *name, *match, *description, *upstream, *patch;
};

struct explanation {
	const char *kind, *function, *inlined, *allocated_by, *freed_by, *device;
	const char *object, *rule;
	bool in_scope;
	struct bug_match *known_bug;
	struct texts holders;
	struct maybe_int usage_count;
	bool fallout, stack_cut;
	const char *summary, *command;
	const char *how_to_run; /* only for the text */
	int64_t count;
};

struct explanations LIST_OF(struct explanation);

#endif
