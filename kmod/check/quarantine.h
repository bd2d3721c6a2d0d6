/* SPDX-License-Identifier: GPL-2.0 */
/* What the checked modules have freed, and the kernel has not been given back yet. */
#ifndef RDMALIFE_QUARANTINE_H
#define RDMALIFE_QUARANTINE_H

#include "freed_object.h"

struct quarantine_counts {
	unsigned long objects, bytes;
	unsigned long passed_over; /* frees for which it had no room */
	/* One more than the milliseconds, of those that had to make way since a tracer came; or 0.
	 */
	unsigned long shortest_stay;
	unsigned long turned_over; /* how many have left in all */
};

/* Its objects and bytes leave out the batches that the CPUs are still filling. */
extern struct quarantine_counts quarantined;

/* This includes them. */
struct quarantine_counts quarantine_count(void);

int quarantine_init(unsigned long max_bytes);
void quarantine_exit(void);
/* Returns false if it has no room. The caller must then free the object itself. */
bool quarantine_add(struct freed_object *entry);
/* Whether a netdev is between its unregistration and its free. */
bool quarantine_has_dying_netdev(void);
/* Frees about that many of the oldest, and returns their number. It is safe in any context. */
unsigned long quarantine_shrink(unsigned long count);
/* These two sleep. The first returns when the destructors of those that pin something have run. */
void quarantine_flush_brief(void);
void quarantine_flush(void);

#endif
