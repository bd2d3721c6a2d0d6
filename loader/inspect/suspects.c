// SPDX-License-Identifier: GPL-2.0
/*
 * A counter carries no identity, so holds and puts cancel by who made them: first within a
 * function, then between two functions of a module with equal counts, and last over the module.
 */
#include <stdlib.h>

#include "inspect/suspects.h"
#include "util/text.h"

/* These hold a netdev on their caller's behalf. */
#define HELPERS \
	"dev_get_by_* netdev_get_by_* dev_getfirstbyhwtype* ib_device_get_netdev* __ip_dev_find* netdev_hold* netdev_put* dev_hold* dev_put*"

/* All the holds and puts that one function asked for. */
struct asker {
	const struct frame *frame;
	struct stack stack;
	int64_t holds, surplus, rarest;
};

const struct frame *asker_of(struct stack stack)
{
	for_each(frame, stack)
		if (!is_listed(HELPERS, frame->function))
			return frame;
	return frame_at(stack, 0);
}

static bool same_module(const struct asker *one, const struct asker *other)
{
	return text_is(one->frame->module, other->frame->module);
}

static size_t gather(struct places places, struct asker *askers)
{
	size_t count = 0, i;

	for_each(place, places) {
		struct asker own = { .frame = asker_of(place->stack), .rarest = -1 };

		for (i = 0; i < count; i++)
			if (same_module(&askers[i], &own) &&
			    frame_is_in(askers[i].frame, own.frame->function))
				break;
		if (i == count)
			askers[count++] = own;
		askers[i].holds += place->holds;
		askers[i].surplus += place->holds - place->puts;
		/* Of a function's holds, the rarest is the likeliest to be on an error path. */
		if (place->holds && (askers[i].rarest < 0 || place->holds < askers[i].rarest)) {
			askers[i].rarest = place->holds;
			askers[i].stack = place->stack;
		}
	}
	return count;
}

static void cancel_pairs(struct asker *askers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < count && askers[i].surplus > 0; j++)
			if (askers[j].surplus == -askers[i].surplus &&
			    same_module(&askers[i], &askers[j]))
				askers[i].surplus = askers[j].surplus = 0;
}

/* Code from outside the RDMA and network cores first, then the fewest holds for each one kept. */
static int likeliest_first(const void *a, const void *b)
{
	const struct asker *left = a, *right = b;
	double left_kept = (double)left->surplus / (double)(left->holds ?: 1);
	double right_kept = (double)right->surplus / (double)(right->holds ?: 1);

	return frame_is_outsider(right->frame) - frame_is_outsider(left->frame) ?:
		       (right_kept > left_kept) - (right_kept < left_kept)	?:
		       (left->holds > right->holds) - (left->holds < right->holds);
}

struct suspects rank_suspects(struct pool *pool, struct places places, struct holders named)
{
	struct asker *askers = pool_alloc(pool, places.count * sizeof(*askers));
	size_t count = gather(places, askers);
	struct suspects suspects = {};

	cancel_pairs(askers, count);
	qsort(askers, count, sizeof(*askers), likeliest_first);
	for (size_t i = 0; i < count; i++) {
		int64_t left = 0;

		for (size_t j = 0; j < count; j++)
			left += same_module(&askers[i], &askers[j]) ? askers[j].surplus : 0;
		for_each(holder, named)
			left -= text_is(holder->object.owner.module, askers[i].frame->module) ?
					holder->count :
					0;
		if (left <= 0 || askers[i].surplus <= 0)
			continue;
		if (left > askers[i].surplus)
			left = askers[i].surplus;
		askers[i].surplus -= left;
		*list_add(pool, &suspects) =
			(struct suspect){ askers[i].stack, left, askers[i].holds };
	}
	return suspects;
}
