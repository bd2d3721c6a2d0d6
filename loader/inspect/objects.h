/* SPDX-License-Identifier: GPL-2.0 */
/* One live object, as its memory and the tracer tell of it. */
#ifndef RDMALIFE_INSPECT_OBJECTS_H
#define RDMALIFE_INSPECT_OBJECTS_H

#include "inspect/history.h"

/* Where the answers come from. */
struct sources {
	struct memory *memory;
	const struct history *history; /* may be NULL */
};

struct sighting {
	enum kind kind;
	__u64 address;
	__u64 device; /* the ib_device that it is on, or 0 */
	bool serves_device; /* the RDMA core, the driver or smc made it, and drops it when it sees
			       fit */
	struct record record; /* zero if no tracer knows the object */
	json_object *object;
};

/* The caller puts "object". */
struct sighting sight(const struct sources *sources, enum kind kind, __u64 address);

#endif
