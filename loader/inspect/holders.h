/* SPDX-License-Identifier: GPL-2.0 */
/* What keeps an object from going away. */
#ifndef RDMALIFE_INSPECT_HOLDERS_H
#define RDMALIFE_INSPECT_HOLDERS_H

#include "inspect/objects.h"

/*
 * Returns a "holders" record. "pid" is the task that is tearing the object down, or 0 if there is
 * none or, for an ib_device, if it is to be found.
 */
json_object *holders_of(const struct sources *sources, enum kind kind, __u64 address, __u32 pid);

/* The rest is for the files that answer for one kind. */
struct inquiry {
	const struct sources *sources;
	struct memory *memory;
	__u64 address;
	json_object *answer, *holders;
	json_object *stack; /* of the teardown, or NULL */
	int64_t began; /* the teardown, or 0 if that is not known */
};

/* Adds a holder with a count of 1, and takes over its owner. */
json_object *add_holder(struct inquiry *inquiry, const char *kind, const char *state,
			json_object *owner);
json_object *module_owner(const char *module);
void set_advice(json_object *holder, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Says what the answer lacks by its nature. */
void cannot_know(struct inquiry *inquiry, const char *text);

void find_device_holders(struct inquiry *inquiry);
void find_netdev_holders(struct inquiry *inquiry);

#endif
