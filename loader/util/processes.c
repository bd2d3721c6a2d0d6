// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "util/files.h"
#include "util/processes.h"

/* By name, because stat() can block on a file of a dead server. */
static void find_in_process(struct pool *pool, struct descriptors *found, __u32 pid,
			    const char *text)
{
	char path[PATH_MAX];
	struct dirent *fd;
	DIR *fds;

	snprintf(path, sizeof(path), "/proc/%u/fd", pid);
	fds = opendir(path);
	if (!fds)
		return;
	while ((fd = readdir(fds))) {
		ssize_t length = readlinkat(dirfd(fds), fd->d_name, path, sizeof(path));

		if (length > 0 && memmem(path, length, text, strlen(text)))
			*list_add(pool, found) =
				(struct descriptor){ pid, strtoul(fd->d_name, NULL, 10) };
	}
	closedir(fds);
}

struct descriptors open_files(struct pool *pool, const char *text)
{
	DIR *proc = opendir("/proc");
	struct descriptors found = {};
	struct dirent *process;

	if (!proc)
		return found;
	while ((process = readdir(proc))) {
		__u32 pid = strtoul(process->d_name, NULL, 10);

		if (pid)
			find_in_process(pool, &found, pid, text);
	}
	closedir(proc);
	return found;
}

char task_state(__u32 pid, int milliseconds)
{
	char text[128], *end;

	for (;; usleep(1000)) {
		read_file(text, sizeof(text), "/proc/%u/task/%u/stat", pid, pid);
		end = strrchr(text, ')');
		if (!end || !end[1])
			return 0;
		if (end[2] != 'R' || !milliseconds--)
			return end[2];
	}
}

void lift_file_limit(bool lifted)
{
	static struct rlimit first;

	if (!first.rlim_max)
		getrlimit(RLIMIT_NOFILE, &first);
	setrlimit(RLIMIT_NOFILE,
		  &(struct rlimit){ lifted ? first.rlim_max : first.rlim_cur, first.rlim_max });
}

const char *process_name(struct pool *pool, __u32 pid)
{
	char name[32];

	read_file(name, sizeof(name), "/proc/%u/comm", pid);
	return pool_chars(pool, name, strcspn(name, "\n"));
}
