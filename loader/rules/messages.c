// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "findings/names.h"
#include "rules/messages.h"
#include "util/clock.h"
#include "util/diag.h"

/* Messages to take before looking at signals and modules again. */
#define BATCH 256

/* A teardown at a release gate. It is described at once, while the tasks are where they were. */
struct waiting {
	struct waiting *next;
	json_object *finding;
	__u64 key, since;
	__u32 pid;
};

struct messages {
	struct context *context;
	struct units *units;
	struct stuck *stuck;
	struct watches *watches;
	struct ring_buffer *ring;
	struct waiting *waiting;
	unsigned int batch;
};

int64_t count_losses(const struct context *context, struct units *units, json_object *losses)
{
	int64_t total = 0;

	for (int loss = 0; loss < NR_LOSSES; loss++) {
		int64_t count = (int64_t)context->engine.shared->lost[loss];

		if (loss == LOSS_CALLS)
			count = (int64_t)units_lost_calls(units);
		if (loss == LOSS_FINDINGS)
			count += context->ledger.dropped;
		set_int(losses, loss_name(loss), count);
		total += count;
	}
	return total;
}

bool anything_lost(const struct context *context, struct units *units)
{
	for (int loss = 0; loss < NR_LOSSES; loss++)
		if (context->engine.shared->lost[loss])
			return true;
	return context->ledger.dropped || units_missed_calls(units);
}

static json_object *describe(struct messages *messages, const struct finding_message *message)
{
	json_object *finding = describe_finding(context_describer(messages->context), message);

	set_bool(finding, "after_loss", anything_lost(messages->context, messages->units));
	return finding;
}

static void settle(struct messages *messages, struct waiting **link, enum action action,
		   int64_t waited)
{
	struct waiting *waiting = *link;

	*link = waiting->next;
	set_text(waiting->finding, "action", action_name(action));
	set_seconds(waiting->finding, "waited", waited);
	ledger_add(&messages->context->ledger, waiting->finding, waiting->key + action);
	free(waiting);
}

static void take_verdict(struct messages *messages, const struct verdict_message *verdict)
{
	struct waiting **link = &messages->waiting;

	while (*link && (*link)->pid != verdict->pid)
		link = &(*link)->next;
	if (*link)
		settle(messages, link, verdict->action, (int64_t)verdict->waited);
}

static void take_waiting(struct messages *messages, const struct finding_message *message)
{
	struct waiting *waiting = must(malloc(sizeof(*waiting)));

	*waiting = (struct waiting){ messages->waiting, describe(messages, message), message->key,
				     message->access.step.time, message->access.step.pid };
	messages->waiting = waiting;
}

static int take_message(void *argument, void *message, size_t size)
{
	struct messages *messages = argument;
	struct context *context = messages->context;

	switch (*(__u32 *)message) {
	case MESSAGE_STACK:
		engine_lose(&context->engine, LOSS_STACKS, !stacks_add(context->stacks, message));
		break;
	case MESSAGE_FINDING:
		ledger_add(&context->ledger, describe(messages, message),
			   ((struct finding_message *)message)->key);
		break;
	case MESSAGE_WAITING:
		take_waiting(messages, message);
		break;
	case MESSAGE_VERDICT:
		take_verdict(messages, message);
		break;
	case MESSAGE_EVENT:
		output_record(context->ledger.output,
			      describe_event(context_describer(context), message));
		break;
	case MESSAGE_SLOW:
		stuck_take_slow(messages->stuck, message, units_missed_calls(messages->units));
		break;
	case MESSAGE_MODULE:
		set_int(context->module_loads, ((struct module_message *)message)->name,
			(int64_t)((struct module_message *)message)->time);
		break;
	case MESSAGE_UNWATCH:
		watches_prune(messages->watches);
		break;
	}
	/* libbpf stops at an error, and has consumed this message. */
	return ++messages->batch % BATCH ? 0 : -EAGAIN;
}

struct messages *messages_new(struct context *context, struct units *units, struct watches *watches,
			      struct stuck *stuck)
{
	struct messages *messages = must(malloc(sizeof(*messages)));

	*messages = (struct messages){
		.context = context, .units = units, .watches = watches, .stuck = stuck
	};
	messages->ring = ring_buffer__new(engine_map_fd(&context->engine, "messages"), take_message,
					  messages, NULL);
	if (messages->ring)
		return messages;
	free(messages);
	return NULL;
}

void messages_free(struct messages *messages)
{
	if (messages)
		ring_buffer__free(messages->ring);
	free(messages);
}

int messages_fd(const struct messages *messages)
{
	return ring_buffer__epoll_fd(messages->ring);
}

bool messages_take(struct messages *messages)
{
	return ring_buffer__consume(messages->ring) == -EAGAIN;
}

void messages_drain(struct messages *messages)
{
	while (messages_take(messages))
		;
	/* The gates have opened with the end of the trace, so the delay is all that was done. */
	while (messages->waiting) {
		set_bool(messages->waiting->finding, "cut_short", true);
		settle(messages, &messages->waiting, ACTION_DELAYED,
		       now_ns() - (int64_t)messages->waiting->since);
	}
}
