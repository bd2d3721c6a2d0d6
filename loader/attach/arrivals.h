/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A module's probes can be attached only once it is loaded. This tells whether the module was used
 * in between, which makes the trace incomplete.
 */
#ifndef RDMALIFE_ATTACH_ARRIVALS_H
#define RDMALIFE_ATTACH_ARRIVALS_H

#include "attach/engine.h"

struct arrivals {
	int uevents;
	bool announced[NR_PROBED_MODULES];
	/* An RDMA device has come or gone since the module was announced. */
	bool met_device[NR_PROBED_MODULES];
};

/* Reads the events that are waiting. */
void arrivals_listen(struct arrivals *arrivals);
/*
 * For when a module's probes have caught up with it. "attached" says that they were attached just
 * now. Returns whether the module may have been used unseen since the last call.
 */
bool arrivals_settle(struct arrivals *arrivals, struct shared *shared, enum probed_module module,
		     bool attached);

#endif
