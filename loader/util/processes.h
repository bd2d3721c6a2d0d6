/* SPDX-License-Identifier: GPL-2.0 */
/* What /proc says of processes, and of the files that they have open. */
#ifndef RDMALIFE_UTIL_PROCESSES_H
#define RDMALIFE_UTIL_PROCESSES_H

#include <linux/types.h>
#include <stdbool.h>

#include "util/pool.h"

struct descriptor {
	__u32 pid, fd;
};

struct descriptors LIST_OF(struct descriptor);

/* The descriptors whose names in /proc contain the text. */
struct descriptors open_files(struct pool *pool, const char *text);
/* NULL if it has gone. */
const char *process_name(struct pool *pool, __u32 pid);
/* The letter of /proc/PID/stat, or 0. A task that is runnable gets that long to sleep again. */
char task_state(__u32 pid, int milliseconds);
/* Lets this process have as many open files as it may ask for, or puts the first limit back. */
void lift_file_limit(bool lifted);

#endif
