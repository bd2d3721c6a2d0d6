// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <unistd.h>

#include "attach/arrivals.h"
#include "attach/uevents.h"
#include "attach/units.h"
#include "util/diag.h"
#include "util/modules.h"

struct units {
	const struct engine *engine;
	struct arrivals arrivals;
	struct unit *all[NR_UNITS];
	/* The skipped calls that no spare has taken, as last counted. */
	__u64 unrescued;
};

/* Returns whether the unit's module was used while it had no probes. */
static bool settle(struct units *units, int index, unsigned int changes)
{
	const struct unit *unit = units->all[index];

	/* The kernel proper does not come or go, and a module in its init function is not yet due.
	 */
	if (!index || (!unit_present(unit) && module_loaded(unit_module(unit))))
		return false;
	return arrivals_settle(&units->arrivals, units->engine->shared, index - 1,
			       changes & UNIT_LOADED);
}

struct units *units_new(const struct engine *engine)
{
	bool spare = engine_preemptible(engine);
	/* Listen first, so that no module slips in between. */
	int uevents = uevents_open();
	struct units *units;

	if (uevents < 0)
		return NULL;
	units = must(calloc(1, sizeof(*units)));
	units->engine = engine;
	units->arrivals.uevents = uevents;
	for (int i = 0; i < NR_UNITS; i++) {
		units->all[i] = unit_new(engine, i, spare);
		/* What a module did before the trace is no loss. */
		settle(units, i, unit_sync(units->all[i]));
	}
	targets_rest();
	return units;
}

void units_free(struct units *units)
{
	for (int i = 0; i < NR_UNITS; i++)
		unit_free(units->all[i]);
	close(units->arrivals.uevents);
	free(units);
}

int units_fd(const struct units *units)
{
	return units->arrivals.uevents;
}

/* Returns whether the unit has changed. */
static bool sync_one(struct units *units, int index, unit_changed_fn changed, void *context)
{
	struct unit *unit = units->all[index];
	unsigned int changes = unit_sync(unit);

	if (settle(units, index, changes)) {
		note("%s was in use before its probes were attached; load it before the trace",
		     unit_module(unit));
		engine_lose(units->engine, LOSS_MODULES, 1);
	}
	if (changes & UNIT_UNLOADED)
		changed(context, unit, false);
	if (changes & UNIT_LOADED)
		changed(context, unit, true);
	return changes;
}

void units_sync(struct units *units, unit_changed_fn changed, void *context)
{
	/* sysfs has the truth, whatever the events say. Settling reads events, so look once more.
	 */
	for (bool again = true; again;) {
		again = false;
		arrivals_listen(&units->arrivals);
		for (int i = 0; i < NR_UNITS; i++)
			again |= sync_one(units, i, changed, context);
	}
	targets_rest();
}

json_object *units_list(const struct units *units)
{
	json_object *probes = new_array();

	for (int i = 0; i < NR_UNITS; i++)
		unit_list(units->all[i], probes);
	return probes;
}

unsigned int units_warn(const struct units *units)
{
	unsigned int missing = 0;

	for (int i = 0; i < NR_UNITS; i++) {
		unit_warn(units->all[i]);
		missing += unit_missing(units->all[i]);
	}
	return missing;
}

void units_frees_seen_since(const struct units *units, int64_t start, int64_t since[NR_KINDS])
{
	for (int kind = 0; kind < NR_KINDS; kind++)
		since[kind] = start;
	for (int i = 0; i < NR_UNITS; i++)
		unit_narrow_to_seen_frees(units->all[i], since);
}

static __u64 count_unrescued(const struct units *units, __u64 skipped)
{
	__u64 rescued = __atomic_load_n(&units->engine->shared->rescued, __ATOMIC_SEQ_CST);

	return skipped > rescued ? skipped - rescued : 0;
}

__u64 units_lost_calls(struct units *units)
{
	__u64 skipped = 0;

	for (int i = 0; i < NR_UNITS; i++)
		skipped += unit_skipped(units->all[i]);
	/* A task may be on its way from the program that was skipped to the spare. */
	if (count_unrescued(units, skipped) > units->unrescued)
		usleep(20000);
	units->unrescued = count_unrescued(units, skipped);
	return units->engine->shared->lost[LOSS_CALLS] + units->unrescued;
}

bool units_missed_calls(struct units *units)
{
	return units->unrescued || units->engine->shared->lost[LOSS_OUTAGES] ||
	       units_lost_calls(units);
}
