// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "inspect/holders.h"
#include "inspect/netdevs.h"
#include "inspect/tasks.h"
#include "rules/stuck.h"
#include "symbols/frames.h"
#include "util/clock.h"
#include "util/diag.h"

/* How soon the end of a reported teardown is seen. */
#define WATCH_PERIOD (100 * NS_PER_MS)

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

static bool goes_on(const struct stuck *stuck, __u32 slot, __u64 began)
{
	return engine_teardown_goes_on(&stuck->context->engine, slot) &&
	       slot_at(stuck, slot)->began == began;
}

/* Tasks that are stuck at the same place, each on its own id, say, are one finding. */
static const struct overdue *find_like(const struct stuck *stuck, const struct overdue *new)
{
	enum kind kind = TEARDOWN_KIND(&new->teardown);
	bool device =
		kind == KIND_IB_DEVICE || kind == KIND_NET_DEVICE || kind == KIND_SMC_IB_DEVICE;

	for (const struct overdue *old = stuck->overdue; old; old = old->next)
		if (TEARDOWN_KIND(&old->teardown) == kind &&
		    (device ? old->address == new->address :
			      json_object_equal(old->stack, new->stack)))
			return old;
	return NULL;
}

static json_object *describe(struct stuck *stuck, const struct sources *sources,
			     const struct overdue *overdue)
{
	static const char *const taken[] = { "holders", "references", "unexplained", "unknown",
					     "gaps" };
	const struct teardown *teardown = &overdue->teardown;
	struct event_message event = {
		.kind = TEARDOWN_KIND(teardown),
		.address = overdue->address,
		.step = { teardown->began, teardown->call.pid, teardown->call.site, OP_DESTROY, 0 },
	};
	json_object *answer = holders_of(sources, event.kind, event.address, event.step.pid),
		    *finding;
	struct record record;

	history_record(sources->history, event.kind, event.address, &record);
	event.generation = record.generation;
	finding = describe_own_finding(context_describer(stuck->context), RULE_STUCK_TEARDOWN,
				       &event, &record, json_object_get(overdue->stack));
	share(get(finding, "task"), get(answer, "teardown"), "comm");
	add_sighting(finding, get(answer, "object"));
	for (size_t i = 0; i < ARRAY_SIZE(taken); i++)
		share(finding, answer, taken[i]);
	set_seconds(finding, "seconds", now_ns() - (int64_t)teardown->began);
	engine_lose(&stuck->context->engine, LOSS_HOLDERS, !get_bool(answer, "complete"));
	json_object_put(answer);
	return finding;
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
		finding = describe(stuck, sources, new);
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
		__u64 began = slot_at(stuck, slot)->began;

		if (began && began < teardown->began &&
		    slot_at(stuck, slot)->call.pid == teardown->call.pid &&
		    goes_on(stuck, slot, began))
			return TEARDOWN_KIND(teardown) != KIND_NET_DEVICE;
	}
	return false;
}

static void examine(struct stuck *stuck, struct history **history, __u32 slot, __u64 began)
{
	struct teardown teardown = *(const struct teardown *)slot_at(stuck, slot);

	stuck->settled[slot] = began;
	if (!goes_on(stuck, slot, began) || is_nested(stuck, &teardown))
		return;
	*history = *history ?: context_open(stuck->context);
	if (!*history)
		return;
	if (TEARDOWN_KIND(&teardown) == KIND_NET_DEVICE)
		report_netdevs(stuck, &(struct sources){ stuck->context->memory, *history }, slot,
			       &teardown);
	else if (teardown.address > 1)
		report(stuck, &(struct sources){ stuck->context->memory, *history }, slot,
		       &teardown, teardown.address);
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
		json_object *record;

		if (goes_on(stuck, overdue->slot, overdue->teardown.began)) {
			link = &(*link)->next;
			continue;
		}
		if (overdue->finding && !others_share(stuck, overdue)) {
			record = context_record(stuck->context, "teardown");
			set_text(record, "state", "ended");
			set_int(record, "finding", overdue->finding);
			set(record, "object", json_object_get(overdue->object));
			set_seconds(record, "seconds", now_ns() - (int64_t)overdue->teardown.began);
			output_record(stuck->context->ledger.output, record);
		}
		drop(link);
	}
}

/* Loading the means to read memory takes a while, so that is done ahead of the report. */
static void get_ready(struct stuck *stuck)
{
	if (!stuck->context->memory) {
		stuck->context->memory = memory_new();
		if (stuck->context->memory)
			task_of_pid(stuck->context->memory, 1);
	}
}

int64_t stuck_check(struct stuck *stuck)
{
	int64_t now = now_ns(), next = now + stuck->after / 2 + NS_PER_MS;
	struct history *history = NULL;
	bool expecting = false;

	note_endings(stuck);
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
	if (expecting)
		get_ready(stuck);
	else
		context_close(stuck->context);
	return stuck->overdue && now + WATCH_PERIOD < next ? now + WATCH_PERIOD : next;
}
