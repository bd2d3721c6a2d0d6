/* SPDX-License-Identifier: GPL-2.0 */
/* Hardware watchpoints on the reference counters of netdevs. */
#ifndef RDMALIFE_ATTACH_WATCH_H
#define RDMALIFE_ATTACH_WATCH_H

#include "attach/engine.h"
#include "model/run.h"
#include "symbols/stacks.h"

struct watches;

struct watches *watches_new(const struct engine *engine);
void watches_free(struct watches *watches);
/* Returns 0, or a negative errno that watch_problem() explains. */
int watches_add(struct watches *watches, const char *name);
const char *watch_problem(int err);
/* Gives back the watchpoints of the netdevs that have been freed. */
void watches_prune(struct watches *watches);
/* The map of who held and put them, or a negative number if nothing is watched. */
int watches_tallies_fd(const struct watches *watches);
/* Becomes readable when watches_follow_cpus() may have something to do. Negative if none is set. */
int watches_fd(const struct watches *watches);
/* Sets watchpoints on the CPUs that have come online, and counts a loss for the time without. */
void watches_follow_cpus(struct watches *watches);
/* Who held and put each netdev. For after the trace: it reads a map by system call. */
struct watched_list watches_describe(const struct watches *watches, struct pool *pool,
				     const struct stacks *stacks);

#endif
