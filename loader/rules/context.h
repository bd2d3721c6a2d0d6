/* SPDX-License-Identifier: GPL-2.0 */
/* What the rules that run in the loader have to work with. */
#ifndef RDMALIFE_RULES_CONTEXT_H
#define RDMALIFE_RULES_CONTEXT_H

#include "attach/engine.h"
#include "findings/describe.h"
#include "findings/ledger.h"
#include "inspect/objects.h"

struct context {
	struct engine engine;
	struct ledger ledger;
	struct stacks *stacks;
	int bulletin;
	/* For each module that was loaded during the trace, when that last was. */
	json_object *module_loads;
	/* NULL except during a search: it is large, and does not follow the reload of a module. */
	struct memory *memory;
	struct describer describer;
	int64_t clock_read_at;
};

const struct describer *context_describer(struct context *context);
/* A new record with the time. */
json_object *context_record(struct context *context, const char *type);
/* Returns the means to read memory, or counts a loss and returns NULL. */
struct memory *context_memory(struct context *context);
/* Returns a history that the caller frees, or counts a loss and returns NULL. */
struct history *context_open(struct context *context);
void context_close(struct context *context);
/* Gives the object of a finding what a sighting has read from its memory. */
void add_sighting(json_object *finding, const json_object *object);

#endif
