/* SPDX-License-Identifier: GPL-2.0 */
/* The tracer's counts in the text format of Prometheus, for node exporter's textfile collector. */
#ifndef RDMALIFE_FINDINGS_METRICS_H
#define RDMALIFE_FINDINGS_METRICS_H

#include "util/json.h"

/* "counts" is a summary. The file is replaced in one step. Returns 0 or a negative errno. */
int metrics_write(const char *path, const json_object *counts, bool running);

#endif
