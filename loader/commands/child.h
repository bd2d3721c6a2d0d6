/* SPDX-License-Identifier: GPL-2.0 */
/* The command that a trace is wrapped around. */
#ifndef RDMALIFE_COMMANDS_CHILD_H
#define RDMALIFE_COMMANDS_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

struct child {
	pid_t pid; /* 0 once it has ended */
	pid_t group; /* with CHILD_APART, 0 once all its processes have ended */
	int status; /* as a shell would give it */
};

enum child_flags {
	CHILD_TO_STDERR = 1, /* it leaves standard output to the tracer */
	CHILD_SILENT = 2,
	/* It has a process group and no input, and what it starts in that counts as a part of it.
	 */
	CHILD_APART = 4,
};

/* Says why if it cannot be run. */
void child_start(struct child *child, char **argv, enum child_flags flags);
/* Returns whether it is still running. */
bool child_running(struct child *child);
void child_signal(const struct child *child, int signal);

#endif
