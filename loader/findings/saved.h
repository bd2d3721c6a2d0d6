/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a saved trace. */
#ifndef RDMALIFE_FINDINGS_SAVED_H
#define RDMALIFE_FINDINGS_SAVED_H

#include "util/json.h"

#define MAX_RECORD_MIB 4

/* The exit status that a run's summary stands for. */
int summary_status(const json_object *summary);

/*
 * Hands each record to "take", and returns the exit status of the saved run, or of the worst run
 * if there are several. Damage is reported under "name".
 */
int saved_read(FILE *file, const char *name, void (*take)(void *, json_object *), void *context);

#endif
