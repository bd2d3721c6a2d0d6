/* SPDX-License-Identifier: GPL-2.0 */
/* What BPF sends through the ring. */
#ifndef RDMALIFE_TRACE_MESSAGES_H
#define RDMALIFE_TRACE_MESSAGES_H

#include "attach/probe_sets.h"
#include "attach/watch.h"
#include "trace/stuck.h"

struct messages;

/* Returns NULL with errno set. */
struct messages *messages_new(struct context *context, struct probe_sets *sets,
			      struct watches *watches, struct stuck *stuck);
void messages_free(struct messages *messages);
int messages_fd(const struct messages *messages);
/* Deals with a batch. Returns whether more may be waiting. */
bool messages_take(struct messages *messages);
/* Deals with all that is left, once nothing more can come. */
void messages_drain(struct messages *messages);

#endif
