/* SPDX-License-Identifier: GPL-2.0 */
/* What keeps modules from being unloaded. */
#ifndef RDMALIFE_MODULES_OBSTACLES_H
#define RDMALIFE_MODULES_OBSTACLES_H

#include "modules/sets.h"

#define NEXT_BOOT "take the set at the next boot with 'rdmalife modules install'"

/*
 * Names all that keeps these modules, or those which stand on them, from being swapped for the
 * set's. Returns NULL if nothing does.
 */
const char *obstacles_to(struct pool *pool, struct texts modules, const struct module_set *set);
/* The same for a tracer, whose references would pass for those of other users. */
const char *tracer_in_the_way(struct pool *pool);
/* Those that are loaded, and all that stand on them, in an order in which they can be unloaded. */
struct texts with_dependants(struct pool *pool, struct texts modules);

#endif
