/* SPDX-License-Identifier: GPL-2.0 */
/* The tracer's counts in the text format of Prometheus, for node exporter's textfile collector. */
#ifndef RDMALIFE_RENDER_METRICS_H
#define RDMALIFE_RENDER_METRICS_H

#include "model/run.h"

/* The file is replaced in one step. Returns 0 or a negative errno. */
int metrics_write(const char *path, const struct summary *summary, bool running);

#endif
