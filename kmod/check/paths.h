/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The paths that `rdmalife explore` can make a run take: a call that fails, or a task that is held.
 * Nothing is noted or done unless an explorer has /proc/rdmalife_paths open.
 */
#ifndef RDMALIFE_PATHS_H
#define RDMALIFE_PATHS_H

#include <linux/jump_label.h>

/* Calls with this many frames in common are one path. */
#define PATH_DEPTH 6

struct offered_path {
	u32 id; /* from the names in its line, and so the same in every guest. 0 is vacant */
	bool wanted;
};

DECLARE_STATIC_KEY_FALSE(exploring);

/* The number of the run, from its start until it has taken a path. Else it is 0. */
extern unsigned int open_run;

int paths_init(void);
void paths_exit(void);
/* For when a module comes, which may get the addresses of another. */
void paths_forget_addresses(void);

/* Tells the explorer of one that is new. Returns NULL if there is no room, and tells it that. */
struct offered_path *path_for(const char *kind, const char *what, const unsigned long *frames,
			      unsigned int depth);
/* Whether this call is the one by which the run takes a path. */
bool path_take(struct offered_path *path);
/* Adds a line to what the explorer reads. */
__printf(1, 2) void paths_say(const char *format, ...);
/* Some paths cannot be offered, for this reason. */
void paths_miss(const char *reason);

#endif
