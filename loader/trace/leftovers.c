// SPDX-License-Identifier: GPL-2.0
#include "inspect/sites.h"
#include "trace/leftovers.h"

static struct heap_sites read_sites(struct context *context, struct pool *pool)
{
	struct history *history = context_open(context);
	struct heap_sites sites = history ? heap_sites_read(history, pool) : (struct heap_sites){};

	history_free(history);
	return sites;
}

void learn_lingering(struct context *context, struct site_ids *lingering, int64_t since)
{
	struct pool *pool = pool_new();
	struct heap_sites sites = read_sites(context, pool);

	for_each(site, sites)
		if (born_since(site->live, since).count)
			*list_add(context->pool, lingering) = site->id;
	pool_free(pool);
}

struct times births_of_leftovers(struct context *context, struct pool *pool,
				 struct site_ids lingering, int64_t since)
{
	struct heap_sites sites = read_sites(context, pool);
	struct times births = {};

	for_each(site, sites) {
		struct live_allocations live = born_since(site->live, since);

		for_each(id, lingering)
			if (*id == site->id)
				live.count = 0;
		for_each(one, live)
			*list_add(pool, &births) = (int64_t)one->record.born;
	}
	return births;
}
