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

/* A change from a changelog that may be the fix. */
struct candidate {
	const char *subject, *version, *upstream, *commit;
	const char *named; /* the report's function or object that the subject has */
	int rank;
};

struct fix_search {
	struct LIST_OF(struct candidate) candidates;
	int64_t left_out;
};

/* The next step for the case that the rest of the log shows a crash. */
struct crash_step {
	const char *command, *advice; /* NULL if a vmcore would not help */
	bool is_likely; /* many hosts crash of such a report */
	bool needs_live_host; /* the usual step is of no use after a restart */
};

struct explanation {
	const char *kind, *function, *inlined, *allocated_by, *freed_by, *device;
	const char *object, *rule, *during, *owner, *caller, *kernel;
	const char *cause, *distribution, *vendor_stack;
	struct texts evidence; /* the drivers' lines that bear on it */
	bool in_scope, stack_missing, crashed;
	struct bug_match *known_bug;
	struct texts holders;
	struct maybe_int usage_count;
	bool fallout, stack_cut;
	bool routine; /* a sound host can log this too, so it comes after the others */
	const char *summary, *command, *advice, *mailing_list;
	struct crash_step after_crash;
	struct fix_search *fixes; /* NULL unless a changelog was searched */
	struct texts functions, modules; /* what that search goes by */
	int64_t count;
};

struct explanations LIST_OF(struct explanation);

#endif
