/* SPDX-License-Identifier: GPL-2.0 */
/* One run of the tracer, from attaching to its summary. */
#ifndef RDMALIFE_ATTACH_TRACER_H
#define RDMALIFE_ATTACH_TRACER_H

#include "findings/output.h"

struct tracer_options {
	bool events;
	const char *const *netdevs;
	size_t nr_netdevs;
};

struct tracer;

/* Attaches, and writes the "start" record. On failure, says why and returns an exit status. */
int tracer_new(const struct tracer_options *options, struct output *output, struct tracer **result);
void tracer_free(struct tracer *tracer);

/* Deals with what the kernel has sent, waiting for that, for "fd" or for the timeout. */
void tracer_poll(struct tracer *tracer, int fd, int timeout_ms);
/* Ends the trace, and returns its summary for the caller to finish and write. */
json_object *tracer_stop(struct tracer *tracer);

#endif
