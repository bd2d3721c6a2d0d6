// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "findings/names.h"
#include "inspect/hangs.h"
#include "inspect/netdevs.h"
#include "inspect/tasks.h"
#include "rules/stuck.h"
#include "rules/stuck_finding.h"
#include "symbols/frames.h"
#include "util/clock.h"
#include "util/diag.h"

/* How soon the end of a reported teardown is seen. */
#define WATCH_PERIOD (100 * NS_PER_MS)
/* In place of a slot: the teardown began before the probes were attached. */
#define NO_SLOT MAX_TEARDOWNS

struct overdue {
	struct overdue *next;
	__u32 slot;
	struct teardown teardown;
	__u64 address, key;
	int64_t finding;
	json_object *object, *stack;
};

struct stuck {
	struct context *context;
	int64_t after;
	struct overdue *overdue;
	__u64 serial;
	/* For each slot, the start of the last teardown that has been dealt with. */
	__u64 settled[MAX_TEARDOWNS];
	/* Those with NO_SLOT that are not yet overdue. */
	struct teardown *older;
	size_t nr_older;
};

struct stuck *stuck_new(struct context *context, int64_t after_ns)
{
	struct stuck *stuck = must(calloc(1, sizeof(*stuck)));

	stuck->context = context;
	stuck->after = after_ns;
	return stuck;
}

static void drop(struct overdue **link)
{
	struct overdue *overdue = *link;

	*link = overdue->next;
	json_object_put(overdue->object);
	json_object_put(overdue->stack);
	free(overdue);
}

void stuck_free(struct stuck *stuck)
{
	while (stuck && stuck->overdue)
		drop(&stuck->overdue);
	if (stuck)
		free(stuck->older);
	free(stuck);
}

int64_t stuck_count(const struct stuck *stuck)
{
	int64_t count = 0;

	for (const struct overdue *overdue = stuck->overdue; overdue; overdue = overdue->next)
		count += !!overdue->finding;
	return count;
}

static const volatile struct teardown *slot_at(const struct stuck *stuck, __u32 slot)
{
	return &stuck->context->engine.shared->teardowns[slot];
}

static bool has_slot(const struct stuck *stuck, __u64 key)
{
	for (__u32 slot = 0; slot < MAX_TEARDOWNS; slot++)
		if (slot_at(stuck, slot)->key == key)
			return true;
	return false;
}

static bool goes_on(const struct stuck *stuck, __u32 slot, const struct teardown *teardown)
{
	/* A task that has a slot by now has gone on to another teardown. */
	if (slot == NO_SLOT)
		return task_is_at(teardown->call.pid, teardown->call.site) &&
		       !has_slot(stuck, teardown->key);
	return engine_teardown_goes_on(&stuck->context->engine, slot) &&
	       slot_at(stuck, slot)->began == teardown->began;
}

/* Tasks that are stuck at the same place, each on its own id, say, are one finding. */
static const struct overdue *find_like(const struct stuck *stuck, const struct overdue *new)
{
	enum kind kind = TEARDOWN_KIND(&new->teardown);
	bool device =
		kind == KIND_IB_DEVICE || kind == KIND_NET_DEVICE || kind == KIND_SMC_IB_DEVICE;

	for (const struct overdue *old = stuck->overdue; old; old = old->next)
		if (TEARDOWN_KIND(&old->teardown) == kind &&
		    (device && new->address ? old->address == new->address :
					      json_object_equal(old->stack, new->stack)))
			return old;
	return NULL;
}

static void report(struct stuck *stuck, const struct sources *sources, __u32 slot,
		   const struct teardown *teardown, __u64 address)
{
	struct overdue *new = must(malloc(sizeof(*new)));
	const struct overdue *like;
	json_object *finding;

	*new = (struct overdue){ .slot = slot,
				 .teardown = *teardown,
				 .address = address,
				 .stack = frames_of_task(teardown->call.pid) };
	like = find_like(stuck, new);
	if (like) {
		new->key = like->key;
		new->finding = like->finding;
		new->object = json_object_get(like->object);
		ledger_repeat(&stuck->context->ledger, new->key);
	} else {
		finding = describe_stuck(stuck->context, sources, teardown, address, new->stack);
		if (slot == NO_SLOT)
			set_bool(finding, "began_before_trace", true);
		new->key = ++stuck->serial;
		new->object = json_object_get(get(finding, "object"));
		new->finding = ledger_add(&stuck->context->ledger, finding, new->key);
	}
	new->next = stuck->overdue;
	stuck->overdue = new;
}

/* One call waits for a batch of netdevs. If none has references, it waits for a lock. */
static void report_netdevs(struct stuck *stuck, const struct sources *sources, __u32 slot,
			   const struct teardown *teardown)
{
	struct entries netdevs = {};
	bool any = false;

	add_waiting_netdevs(sources->memory, teardown->call.pid, teardown->call.task, &netdevs);
	for_each_entry(netdev, netdevs) {
		if (netdev_references(sources->memory, netdev->value)) {
			report(stuck, sources, slot, teardown, netdev->value);
			any = true;
		}
	}
	if (!any && netdevs.count)
		report(stuck, sources, slot, teardown, netdevs.all->value);
	free(netdevs.all);
}

/* The outer teardown's report has the stack. A netdev has holders of its own, so it counts anyway.
 */
static bool is_nested(const struct stuck *stuck, const struct teardown *teardown)
{
	for (__u32 slot = 0; slot < MAX_TEARDOWNS; slot++) {
		struct teardown other = *(const struct teardown *)slot_at(stuck, slot);

		if (other.began && other.began < teardown->began &&
		    other.call.pid == teardown->call.pid && goes_on(stuck, slot, &other))
			return TEARDOWN_KIND(teardown) != KIND_NET_DEVICE;
	}
	return false;
}

static void report_all(struct stuck *stuck, struct history **history, __u32 slot,
		       const struct teardown *teardown)
{
	struct sources sources;

	*history = *history ?: context_open(stuck->context);
	if (!*history)
		return;
	sources = (struct sources){ stuck->context->memory, *history };
	if (TEARDOWN_KIND(teardown) == KIND_NET_DEVICE)
		report_netdevs(stuck, &sources, slot, teardown);
	else if (teardown->address > 1 || slot == NO_SLOT)
		report(stuck, &sources, slot, teardown, teardown->address);
}

static void examine(struct stuck *stuck, struct history **history, __u32 slot, __u64 began)
{
	struct teardown teardown = *(const struct teardown *)slot_at(stuck, slot);
	bool going = teardown.began == began && goes_on(stuck, slot, &teardown);

	/* One that has just ended is left to stuck_take_slow(). */
	if (going || slot_at(stuck, slot)->began == began)
		stuck->settled[slot] = began;
	if (going && !is_nested(stuck, &teardown))
		report_all(stuck, history, slot, &teardown);
}

/* It began no later than its task last ran. */
static void add_older(struct stuck *stuck, struct memory *memory, __u32 pid, __u32 site)
{
	struct teardown teardown = {
		.key = TEARDOWN_KEY(pid, site_kind(site)),
		.began = now_ns(),
		.call = { .site = site, .pid = pid, .task = task_of_pid(memory, pid) }
	};
	__u64 ran = task_last_ran(memory, teardown.call.task);

	if (!goes_on(stuck, NO_SLOT, &teardown))
		return;
	if (ran && ran + context_describer(stuck->context)->clock_offset < teardown.began)
		teardown.began = ran + context_describer(stuck->context)->clock_offset;
	if (site_kind(site) == KIND_IB_DEVICE)
		teardown.address = device_removed_by(memory, teardown.call.task);
	stuck->older = must(reallocarray(stuck->older, stuck->nr_older + 1, sizeof(teardown)));
	stuck->older[stuck->nr_older++] = teardown;
}

void stuck_find_older(struct stuck *stuck)
{
	struct entries found = sleeping_teardowns();

	for_each_entry(entry, found)
		if (!has_slot(stuck, TEARDOWN_KEY(entry->index, site_kind(entry->value))) &&
		    context_memory(stuck->context))
			add_older(stuck, stuck->context->memory, entry->index, entry->value);
	free(found.all);
}

size_t stuck_undecided(const struct stuck *stuck)
{
	return stuck->nr_older;
}

static void examine_older(struct stuck *stuck, struct history **history)
{
	for (size_t i = stuck->nr_older; i--;) {
		struct teardown *teardown = &stuck->older[i];

		if (goes_on(stuck, NO_SLOT, teardown)) {
			if (now_ns() < (int64_t)teardown->began + stuck->after)
				continue;
			report_all(stuck, history, NO_SLOT, teardown);
		}
		*teardown = stuck->older[--stuck->nr_older];
	}
}

void stuck_take_slow(struct stuck *stuck, const struct slow_message *message, bool calls_were_lost)
{
	if (message->nested ||
	    stuck->settled[message->slot % MAX_TEARDOWNS] == message->teardown.began)
		return;
	/* Its start may then be that of an earlier teardown, whose end was not seen. */
	if (calls_were_lost)
		engine_lose(&stuck->context->engine, LOSS_TEARDOWNS, 1);
	else
		report_slow(stuck->context, message);
}

static bool others_share(const struct stuck *stuck, const struct overdue *overdue)
{
	for (const struct overdue *other = stuck->overdue; other; other = other->next)
		if (other != overdue && other->key == overdue->key)
			return true;
	return false;
}

static void note_endings(struct stuck *stuck)
{
	for (struct overdue **link = &stuck->overdue; *link;) {
		const struct overdue *overdue = *link;

		if (goes_on(stuck, overdue->slot, &overdue->teardown)) {
			link = &(*link)->next;
			continue;
		}
		if (overdue->finding && !others_share(stuck, overdue))
			report_ending(stuck->context, overdue->finding, overdue->object,
				      now_ns() - (int64_t)overdue->teardown.began);
		drop(link);
	}
}

/* Loading the means to read memory takes a while, so that is done ahead of the report. */
static void get_ready(struct stuck *stuck)
{
	if (!stuck->context->memory && context_memory(stuck->context))
		task_of_pid(stuck->context->memory, 1);
}

int64_t stuck_check(struct stuck *stuck)
{
	int64_t now = now_ns(), next = now + stuck->after / 2 + NS_PER_MS;
	struct history *history = NULL;
	bool expecting = false;

	note_endings(stuck);
	examine_older(stuck, &history);
	for (__u32 slot = 0; slot < MAX_TEARDOWNS; slot++) {
		__u64 began = slot_at(stuck, slot)->began;
		int64_t due = (int64_t)began + stuck->after;

		if (!began || began == stuck->settled[slot])
			continue;
		if (due <= now) {
			examine(stuck, &history, slot, began);
		} else if (due - now <= stuck->after / 2) {
			expecting = true;
			next = due < next ? due : next;
		}
	}
	history_free(history);
	if (expecting || stuck->nr_older)
		get_ready(stuck);
	else
		context_close(stuck->context);
	return (stuck->overdue || stuck->nr_older) && now + WATCH_PERIOD < next ?
		       now + WATCH_PERIOD :
		       next;
}
