// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "commands/child.h"
#include "util/diag.h"
#include "util/processes.h"

void child_start(struct child *child, char **argv, enum child_flags flags)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;
	int err;

	/* An inherited SIG_IGN would have the kernel reap it, and its status be lost. */
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes,
				 POSIX_SPAWN_SETSIGMASK |
					 (flags & CHILD_APART ? POSIX_SPAWN_SETPGROUP : 0));
	posix_spawn_file_actions_init(&actions);
	if (flags & CHILD_APART) {
		prctl(PR_SET_CHILD_SUBREAPER, 1);
		posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	}
	if (flags & CHILD_SILENT)
		posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	if (flags & (CHILD_TO_STDERR | CHILD_SILENT))
		posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

	lift_file_limit(false);
	err = posix_spawnp(&child->pid, argv[0], &actions, &attributes, argv, environ);
	lift_file_limit(true);
	if (err) {
		note("cannot run %s: %s", argv[0], strerror(err));
		*child = (struct child){ .status = err == ENOENT ? 127 : 126 };
	}
	child->group = flags & CHILD_APART ? child->pid : 0;
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
}

bool child_running(struct child *child)
{
	int status;
	pid_t ended;

	if (child->pid && waitpid(child->pid, &status, WNOHANG) > 0) {
		child->pid = 0;
		child->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
		child_signal(child, SIGKILL);
	}
	while (!child->pid && child->group && (ended = waitpid(-child->group, NULL, WNOHANG)))
		if (ended < 0)
			child->group = 0;
	return child->pid || child->group;
}

void child_signal(const struct child *child, int signal)
{
	if (child->pid || child->group)
		kill(child->group ? -child->group : child->pid, signal);
}
