// SPDX-License-Identifier: GPL-2.0
/*
 * A counter carries no identity, so holds and puts cancel by who made them: first within a
 * function, then between two functions of a module with equal counts, and last over the module.
 */
#include <stdlib.h>
#include <string.h>

#include "inspect/suspects.h"
#include "symbols/frames.h"
#include "util/diag.h"

/* These hold a netdev on their caller's behalf. */
static const char *const helpers[] = {
	"dev_get_by_",		"netdev_get_by_", "dev_getfirstbyhwtype",
	"ib_device_get_netdev", "__ip_dev_find",  "netdev_hold",
	"netdev_put",		"dev_hold",	  "dev_put",
};

struct asker {
	json_object *frame, *stack;
	int64_t holds, surplus, rarest;
};

json_object *asker_of(const json_object *stack)
{
	json_object *frame;

	for_each_item(frame, stack) {
		size_t i = 0;

		while (i < ARRAY_SIZE(helpers) &&
		       strncmp(get_text(frame, "function"), helpers[i], strlen(helpers[i])) != 0)
			i++;
		if (i == ARRAY_SIZE(helpers))
			return frame;
	}
	return item_at(stack, 0);
}

static bool same_module(const struct asker *one, const struct asker *other)
{
	return text_is(one->frame, "module", get_text(other->frame, "module"));
}

static size_t gather(const json_object *places, struct asker *askers)
{
	json_object *place;
	size_t count = 0, i;

	for_each_item(place, places) {
		struct asker own = { .frame = asker_of(get(place, "stack")), .rarest = -1 };

		for (i = 0; i < count; i++)
			if (same_module(&askers[i], &own) &&
			    frame_is_in(askers[i].frame, get_text(own.frame, "function")))
				break;
		if (i == count)
			askers[count++] = own;
		askers[i].holds += get_int(place, "holds");
		askers[i].surplus += get_int(place, "holds") - get_int(place, "puts");
		/* Of a function's holds, the rarest is the likeliest to be on an error path. */
		if (get_int(place, "holds") &&
		    (askers[i].rarest < 0 || get_int(place, "holds") < askers[i].rarest)) {
			askers[i].rarest = get_int(place, "holds");
			askers[i].stack = get(place, "stack");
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

json_object *rank_suspects(const json_object *places, const json_object *named)
{
	struct asker *askers = must(calloc(length_of(places) + 1, sizeof(*askers)));
	size_t count = gather(places, askers);
	json_object *suspects = new_array();

	cancel_pairs(askers, count);
	qsort(askers, count, sizeof(*askers), likeliest_first);
	for (size_t i = 0; i < count; i++) {
		int64_t left = -get_int(named, get_text(askers[i].frame, "module"));
		json_object *suspect;

		for (size_t j = 0; j < count; j++)
			left += same_module(&askers[i], &askers[j]) ? askers[j].surplus : 0;
		if (left <= 0 || askers[i].surplus <= 0)
			continue;
		if (left > askers[i].surplus)
			left = askers[i].surplus;
		askers[i].surplus -= left;
		suspect = append(suspects, new_object());
		set_int(suspect, "count", left);
		set_int(suspect, "holds", askers[i].holds);
		set(suspect, "stack", json_object_get(askers[i].stack));
	}
	free(askers);
	return suspects;
}
