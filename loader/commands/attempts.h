/* SPDX-License-Identifier: GPL-2.0 */
/* The runs of an exploration's command, each of which takes at most one path. */
#ifndef RDMALIFE_COMMANDS_ATTEMPTS_H
#define RDMALIFE_COMMANDS_ATTEMPTS_H

#include "commands/run.h"
#include "explore/paths.h"
#include "util/clock.h"

struct attempt {
	struct path *path; /* NULL if it has taken none */
	int64_t began, length;
	double time; /* the same, as findings have it */
	bool succeeded;
};

struct exploration {
	struct run run; /* first, so that its functions find the rest */
	struct choice choice;
	struct paths paths;
	struct LIST_OF(struct attempt) attempts;
	/* Of a plain run: how long it takes, and the longest that the modules rest in it. */
	int64_t usual_length, usual_rest;
	int64_t failures_lead; /* how much more time they have had than the delays */
	bool leaves_something; /* a plain run does, such as a ring's new buffers or a leak */
	bool has_blamed; /* a finding has named a path since the last run began */
	bool is_stopped; /* by a signal, or as the kernel is unfit */
};

/* Runs the command twice as it is, to fill caches and find paths. Returns whether both succeeded.
 */
bool attempt_plainly_first(struct exploration *exploration, int64_t deadline);
/* With "takes_one", it takes one of the wanted paths. Returns whether the command succeeded. */
bool attempt(struct exploration *exploration, bool takes_one);
/* Names the path of the run in which the finding began. */
void blame_attempt(struct run *run, struct finding *finding);

#endif
