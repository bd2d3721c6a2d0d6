/* SPDX-License-Identifier: GPL-2.0 */
/* Which of the places that held a netdev have not put it. */
#ifndef RDMALIFE_INSPECT_SUSPECTS_H
#define RDMALIFE_INSPECT_SUSPECTS_H

#include "util/json.h"

/*
 * "places" have "holds", "puts" and "stack". "named" maps a module to the number of references
 * that it is known to hold. Returns a new array, the likeliest first, of places with a "count".
 */
json_object *rank_suspects(const json_object *places, const json_object *named);
/* The frame that asked for a hold or a put: the innermost that does not just pass it on. */
json_object *asker_of(const json_object *stack);

#endif
