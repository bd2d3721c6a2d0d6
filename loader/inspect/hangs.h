/* SPDX-License-Identifier: GPL-2.0 */
/* Teardowns that no probe saw begin, found by their tasks' stacks. */
#ifndef RDMALIFE_INSPECT_HANGS_H
#define RDMALIFE_INSPECT_HANGS_H

#include "inspect/containers.h"

/* For each sleeping task that is in a teardown, the site of the outermost, under the task's pid. */
struct entries sleeping_teardowns(void);
/* Whether the task is still in that site's function. One that keeps running is taken to be. */
bool task_is_at(__u32 pid, unsigned int site);
/* The RDMA device that this task is removing, or 0. */
__u64 device_removed_by(struct memory *memory, __u64 task);
/* When the task last got a CPU, by the clock of the kernel's log. 0 if the kernel does not say. */
__u64 task_last_ran(struct memory *memory, __u64 task);

#endif
