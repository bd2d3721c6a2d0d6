/* SPDX-License-Identifier: GPL-2.0 */
/* Tasks, and the files that they have open. Pids are those of the initial namespace. */
#ifndef RDMALIFE_INSPECT_TASKS_H
#define RDMALIFE_INSPECT_TASKS_H

#include "inspect/containers.h"

/* The address of a task_struct, or 0. */
__u64 task_of_pid(struct memory *memory, __u64 pid);
/* Each task's address, under its pid. */
struct entries all_tasks(struct memory *memory);
/* The task that has a mutex or has an rw_semaphore for writing, from the lock's "owner" member. */
__u64 lock_owner(struct memory *memory, __u64 object, const char *path);

/* The task's process as an owner: pid, command, cgroup and network namespace. */
json_object *describe_process(struct memory *memory, __u64 task);
/* The task itself, and its stack. */
json_object *describe_waiter(struct memory *memory, __u64 task);

/* The descriptors whose names in /proc contain the text, each under its process's pid. */
struct entries open_files(const char *text);
/* The address of the struct file, or 0. */
__u64 file_of(struct memory *memory, __u64 task, __u64 fd);

#endif
