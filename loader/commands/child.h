/* SPDX-License-Identifier: GPL-2.0 */
/* The command that a trace is wrapped around. */
#ifndef RDMALIFE_COMMANDS_CHILD_H
#define RDMALIFE_COMMANDS_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

struct child {
	pid_t pid; /* 0 once it has ended */
	int status; /* as a shell would give it */
};

/* Says why if it cannot be run. With "to_stderr", it leaves standard output to the tracer. */
void child_start(struct child *child, char **argv, bool to_stderr);
/* Returns whether it is still running. */
bool child_running(struct child *child);

#endif
