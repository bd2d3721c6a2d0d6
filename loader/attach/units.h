/* SPDX-License-Identifier: GPL-2.0 */
/* All the units, kept in step with the modules that are loaded. */
#ifndef RDMALIFE_ATTACH_UNITS_H
#define RDMALIFE_ATTACH_UNITS_H

#include "attach/unit.h"

struct units;

typedef void (*unit_changed_fn)(void *context, const struct unit *unit, bool loaded);

/* Attaches what can be attached. Returns NULL, with errno set, if modules cannot be followed. */
struct units *units_new(const struct engine *engine);
void units_free(struct units *units);

/* Becomes readable when units_sync() may have something to do. */
int units_fd(const struct units *units);
void units_sync(struct units *units, unit_changed_fn changed, void *context);

json_object *units_list(const struct units *units);
/* Names the probes that are missing on standard error, and returns their number. */
unsigned int units_warn(const struct units *units);
/* For each kind, the time from which all its frees were seen, but not before "start". */
void units_frees_seen_since(const struct units *units, int64_t start, int64_t since[NR_KINDS]);
/* The calls that no program saw. It takes a moment if their number has grown. */
__u64 units_lost_calls(struct units *units);
/* Whether there were any, or the probes were switched off. Once that is so, it answers at once. */
bool units_missed_calls(struct units *units);

#endif
