/* SPDX-License-Identifier: GPL-2.0 */
/* A unit is the probes of one module. They come and go with it. */
#ifndef RDMALIFE_ATTACH_UNIT_H
#define RDMALIFE_ATTACH_UNIT_H

#include "attach/plans.h"
#include "util/json.h"

enum unit_change {
	UNIT_UNLOADED = 1,
	UNIT_LOADED = 2,
};

struct unit;

/* Unit 0 is the kernel proper. With "spare", each probe gets a second program. */
struct unit *unit_new(const struct engine *engine, int index, bool spare);
void unit_free(struct unit *unit);
const char *unit_module(const struct unit *unit);

/* Whether its module is loaded or built in, as of the last unit_sync(). */
bool unit_present(const struct unit *unit);
/* Attaches or detaches to match the module's state. Returns the changes that it found. */
unsigned int unit_sync(struct unit *unit);
/* Appends an object for each probe, with its state and, if it is missing, the reason. */
void unit_list(const struct unit *unit, json_object *probes);
/* The number of probes that are missing though the module is loaded. */
unsigned int unit_missing(const struct unit *unit);
/* Says on standard error which are missing, in one line. */
void unit_warn(const struct unit *unit);
/* Moves each kind's time up to when this unit began to see all its frees: INT64_MAX for never. */
void unit_narrow_to_seen_frees(const struct unit *unit, int64_t since[NR_KINDS]);
/* How many calls the kernel did not run a probe's first program for. */
__u64 unit_skipped(const struct unit *unit);

#endif
