/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a saved trace. */
#ifndef RDMALIFE_MODEL_SAVED_H
#define RDMALIFE_MODEL_SAVED_H

#include "model/item.h"

#define MAX_RECORD_MIB 4

/* The exit status that a run's summary stands for. */
int summary_status(const struct summary *summary);

/*
 * Hands each item to the sink, and returns the exit status of the saved run, or of the worst run
 * if there are several. Damage is reported under "name". What the sink allocates in the pool is
 * freed with the item.
 */
int saved_read(FILE *file, const char *name, struct pool *pool, struct sink sink);

#endif
