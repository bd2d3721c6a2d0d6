/* SPDX-License-Identifier: GPL-2.0 */
/* What BPF sends through the ring. */
#ifndef RDMALIFE_RULES_MESSAGES_H
#define RDMALIFE_RULES_MESSAGES_H

#include "attach/units.h"
#include "attach/watch.h"
#include "rules/stuck.h"

struct messages;

/* Returns NULL with errno set. */
struct messages *messages_new(struct context *context, struct units *units, struct watches *watches,
			      struct stuck *stuck);
void messages_free(struct messages *messages);
int messages_fd(const struct messages *messages);
/* Deals with a batch. Returns whether more may be waiting. */
bool messages_take(struct messages *messages);
/* Deals with all that is left, once nothing more can come. */
void messages_drain(struct messages *messages);
/* Sets a field of "losses" for each kind, and returns their total. */
int64_t count_losses(const struct context *context, struct units *units, json_object *losses);
bool anything_lost(const struct context *context, struct units *units);

#endif
