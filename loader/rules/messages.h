/* SPDX-License-Identifier: GPL-2.0 */
/* What BPF sends through the ring. */
#ifndef RDMALIFE_RULES_MESSAGES_H
#define RDMALIFE_RULES_MESSAGES_H

#include "attach/units.h"
#include "attach/watch.h"
#include "rules/context.h"

struct messages;

/* Returns NULL with errno set. */
struct messages *messages_new(struct context *context, const struct units *units,
			      struct watches *watches);
void messages_free(struct messages *messages);
int messages_fd(const struct messages *messages);
/* Deals with a batch. Returns whether more may be waiting. */
bool messages_take(struct messages *messages);
/* Deals with all that is left, once nothing more can come. */
void messages_drain(struct messages *messages);
/* Returns the total of all losses, and sets a field of "losses" for each kind if that is not NULL.
 */
int64_t count_losses(const struct context *context, const struct units *units, json_object *losses);

#endif
