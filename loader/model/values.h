/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The values that the model is made of. A text that is not known is NULL. Times are seconds on the
 * clock of the kernel's log.
 */
#ifndef RDMALIFE_MODEL_VALUES_H
#define RDMALIFE_MODEL_VALUES_H

#include <stdbool.h>
#include <stdint.h>
#include <linux/types.h>

#include "util/pool.h"

struct maybe_int {
	bool known;
	int64_t value;
};

struct maybe_bool {
	bool known, value;
};

struct maybe_seconds {
	bool known;
	double value;
};

/* Numbers and texts by name. A trace of a later release may have names that this one lacks. */
struct count {
	const char *name;
	int64_t value;
};

struct label {
	const char *name, *value;
};

struct counts LIST_OF(struct count);
struct labels LIST_OF(struct label);

/* To whole microseconds, as JSON has them, so that a live report and a saved one read the same. */
static inline double seconds_of(int64_t nanoseconds)
{
	int64_t microseconds = nanoseconds / 1000;

	return (double)microseconds / 1e6;
}

static inline struct maybe_int known_int(int64_t value)
{
	return (struct maybe_int){ true, value };
}

static inline struct maybe_bool known_bool(bool value)
{
	return (struct maybe_bool){ true, value };
}

static inline struct maybe_seconds known_seconds(int64_t nanoseconds)
{
	return (struct maybe_seconds){ true, seconds_of(nanoseconds) };
}

#endif
