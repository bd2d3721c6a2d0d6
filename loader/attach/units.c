// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <libmnl/libmnl.h>

#include "attach/units.h"
#include "util/diag.h"

#define KERNEL_UEVENTS 1

struct units {
	const struct engine *engine;
	struct mnl_socket *uevents;
	struct unit *all[NR_UNITS];
};

struct units *units_new(const struct engine *engine)
{
	bool spare = engine_preemptible(engine);
	struct mnl_socket *uevents;
	struct units *units;

	/* Listen first, so that no module slips in between. */
	uevents = mnl_socket_open2(NETLINK_KOBJECT_UEVENT, SOCK_CLOEXEC | SOCK_NONBLOCK);
	if (!uevents)
		return NULL;
	if (mnl_socket_bind(uevents, KERNEL_UEVENTS, MNL_SOCKET_AUTOPID)) {
		mnl_socket_close(uevents);
		return NULL;
	}

	units = must(calloc(1, sizeof(*units)));
	units->engine = engine;
	units->uevents = uevents;
	for (int i = 0; i < NR_UNITS; i++) {
		units->all[i] = unit_new(engine, i, spare);
		unit_sync(units->all[i]);
	}
	targets_rest();
	return units;
}

void units_free(struct units *units)
{
	for (int i = 0; i < NR_UNITS; i++)
		unit_free(units->all[i]);
	mnl_socket_close(units->uevents);
	free(units);
}

int units_fd(const struct units *units)
{
	return mnl_socket_get_fd(units->uevents);
}

void units_sync(struct units *units,
		void (*changed)(void *context, const struct unit *unit, bool loaded), void *context)
{
	char discard;

	/* sysfs has the truth, whatever the events say, and even if some were dropped. */
	while (recv(units_fd(units), &discard, 1, 0) >= 0 || errno == ENOBUFS)
		;
	for (int i = 0; i < NR_UNITS; i++) {
		unsigned int changes = unit_sync(units->all[i]);

		if (changes & UNIT_UNLOADED)
			changed(context, units->all[i], false);
		if (changes & UNIT_LOADED)
			changed(context, units->all[i], true);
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

__u64 units_lost_calls(const struct units *units)
{
	const volatile struct shared *shared = units->engine->shared;
	__u64 skipped = 0, rescued;

	for (int i = 0; i < NR_UNITS; i++)
		skipped += unit_skipped(units->all[i]);
	/* A task may be on its way from the program that was skipped to the spare. */
	if (skipped > shared->rescued)
		usleep(20000);
	rescued = shared->rescued;
	return shared->lost[LOSS_CALLS] + (skipped > rescued ? skipped - rescued : 0);
}
