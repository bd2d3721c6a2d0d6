// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "inspect/tasks.h"
#include "symbols/frames.h"
#include "util/files.h"

#define LOCK_FLAGS 7ULL

static __u64 pid_table(struct memory *memory)
{
	return field_address(memory, memory_symbol(memory, "vmlinux", "init_pid_ns"),
			     "vmlinux:pid_namespace.idr.idr_rt");
}

/* PIDTYPE_PID is the first of each array. */
static __u64 task_behind(struct memory *memory, __u64 pid)
{
	return container(memory, field(memory, pid, "vmlinux:pid.tasks"),
			 "vmlinux:task_struct.pid_links");
}

__u64 task_of_pid(struct memory *memory, __u64 pid)
{
	__u64 task = task_behind(memory, xarray_load(memory, pid_table(memory), pid));

	return field(memory, task, "vmlinux:task_struct.pid") == pid ? task : 0;
}

struct entries all_tasks(struct memory *memory)
{
	struct entries tasks = xarray_entries(memory, pid_table(memory));

	for (size_t i = 0; i < tasks.count; i++)
		tasks.all[i].value = task_behind(memory, tasks.all[i].value);
	return tasks;
}

__u64 lock_owner(struct memory *memory, __u64 object, const char *path)
{
	return field(memory, object, path) & ~LOCK_FLAGS;
}

static void set_cgroup_path(json_object *owner, __u64 pid)
{
	char text[4096] = "\n", *unified;

	read_file(text + 1, sizeof(text) - 1, "/proc/%llu/cgroup", pid);
	unified = strstr(text, "\n0::");
	if (unified)
		set_chars(owner, "cgroup_path", unified + 4, strcspn(unified + 4, "\n"));
}

json_object *describe_process(struct memory *memory, __u64 task)
{
	__u64 pid = field(memory, task, "vmlinux:task_struct.tgid");
	json_object *owner = new_object();

	/* The thread that made the object may have ended, and its process live on. */
	if (field(memory, task, "vmlinux:task_struct.exit_state"))
		task = task_of_pid(memory, pid) ?: task;
	set_int(owner, "pid", (int64_t)pid);
	set_field_text(owner, "comm", memory, task, "vmlinux:task_struct.comm");
	set_int(owner, "cgroup",
		(int64_t)field(memory, task, "vmlinux:task_struct.cgroups.dfl_cgrp.kn.id"));
	set_int(owner, "netns",
		(int64_t)field(memory, task, "vmlinux:task_struct.nsproxy.net_ns.ns.inum"));
	set_cgroup_path(owner, pid);
	set_text(owner, "module", NULL);
	return owner;
}

json_object *describe_waiter(struct memory *memory, __u64 task)
{
	__u64 pid = field(memory, task, "vmlinux:task_struct.pid");
	json_object *waiter = new_object();

	set_int(waiter, "pid", (int64_t)pid);
	set_field_text(waiter, "comm", memory, task, "vmlinux:task_struct.comm");
	set(waiter, "stack", frames_of_task(pid));
	return waiter;
}

/* By name, because stat() can block on a file of a dead server. */
static void find_in_process(struct entries *found, __u64 pid, const char *text)
{
	char path[PATH_MAX];
	struct dirent *fd;
	DIR *fds;

	snprintf(path, sizeof(path), "/proc/%llu/fd", pid);
	fds = opendir(path);
	if (!fds)
		return;
	while ((fd = readdir(fds))) {
		ssize_t length = readlinkat(dirfd(fds), fd->d_name, path, sizeof(path));

		if (length > 0 && memmem(path, length, text, strlen(text)))
			entries_add(found, pid, strtoull(fd->d_name, NULL, 10));
	}
	closedir(fds);
}

struct entries open_files(const char *text)
{
	DIR *proc = opendir("/proc");
	struct entries found = {};
	struct dirent *process;

	if (!proc)
		return found;
	while ((process = readdir(proc))) {
		__u64 pid = strtoull(process->d_name, NULL, 10);

		if (pid)
			find_in_process(&found, pid, text);
	}
	closedir(proc);
	return found;
}

__u64 file_of(struct memory *memory, __u64 task, __u64 fd)
{
	if (fd >= field(memory, task, "vmlinux:task_struct.files.fdt.max_fds"))
		return 0;
	return memory_word(memory, field(memory, task, "vmlinux:task_struct.files.fdt.fd") +
					   fd * sizeof(__u64));
}
