// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <bpf/bpf.h>

#include "doubt.h"
#include "kmem/bequest.h"
#include "model/names.h"
#include "modules/checks.h"
#include "trace/coverage.h"
#include "trace/heap_findings.h"
#include "trace/kernel_report.h"
#include "trace/messages.h"
#include "trace/summary.h"
#include "trace/unloads.h"
#include "util/clock.h"
#include "util/diag.h"
#include "util/modules.h"
#include "util/text.h"

/* Messages to take before looking at signals and modules again. */
#define BATCH 256

/* A teardown at a release gate. It is described at once, while the tasks are where they were. */
struct waiting {
	struct waiting *next;
	struct pool *pool;
	struct finding finding;
	__u64 identity, since;
	__u32 pid;
};

struct messages {
	struct context *context;
	struct probe_sets *sets;
	struct stuck *stuck;
	struct watches *watches;
	struct ring_buffer *ring;
	struct waiting *waiting;
	struct pool *pool; /* for one message at a time */
	struct texts withheld; /* the keys of the findings that were doubtful */
	unsigned int batch;
};

static struct describer describer_for(struct messages *messages, struct pool *pool,
				      const struct finding_message *message)
{
	struct describer describer = context_describer(messages->context, pool);

	if (message->inside)
		describer.stack_reader = context_stack_reader(messages->context);
	return describer;
}

static struct finding describe(struct messages *messages, struct pool *pool,
			       const struct finding_message *message)
{
	struct finding finding = describe_finding(describer_for(messages, pool, message), message);

	finding.after_loss = known_bool(anything_lost(messages->context, messages->sets));
	return finding;
}

/* If --enforce has acted on a finding, the user must hear of it, however doubtful it is. */
static bool is_doubtful(struct messages *messages, const struct finding_message *message)
{
	return message->action == ACTION_REPORTED && doubtful_since(message) != NO_DOUBT &&
	       probe_sets_missed_since(messages->sets, doubtful_since(message));
}

static void note_withheld(struct messages *messages, const char *key)
{
	if (!texts_have(messages->withheld, key))
		note("not reporting %s, as a call that was missed could explain it", key);
	texts_add_once(messages->context->pool, &messages->withheld, key);
}

static void add_finding(struct messages *messages, struct finding *finding, __u64 key,
			bool doubtful)
{
	struct context *context = messages->context;

	if (!doubtful) {
		finding_log_add(&context->findings, messages->pool, finding, key);
		return;
	}
	note_withheld(messages, finding_key(messages->pool, finding));
	engine_lose(&context->engine, LOSS_FINDINGS, 1);
	/* BPF is to send the next one like it, and not only count it. */
	bpf_map_delete_elem(engine_map_fd(&context->engine, "repeats"), &key);
}

static void take_finding(struct messages *messages, const struct finding_message *message)
{
	struct finding finding = describe(messages, messages->pool, message);

	add_finding(messages, &finding, message->key, is_doubtful(messages, message));
}

/* A pending item is proved by its memory. The other rules trust that no allocation was missed. */
static void take_heap_finding(struct messages *messages, const struct heap_message *message)
{
	struct context *context = messages->context;
	struct finding finding =
		describe_heap_finding(context_describer(context, messages->pool), message);

	finding.after_loss = known_bool(anything_lost(context, messages->sets));
	add_finding(messages, &finding, message->key,
		    message->rule != RULE_FREE_WHILE_IN_USE && context_heap_is_doubtful(context));
}

static void take_event(struct messages *messages, const struct event_message *message)
{
	struct event event =
		describe_event(context_describer(messages->context, messages->pool), message);

	context_send(messages->context, (struct item){ ITEM_EVENT, .event = &event });
}

static void settle(struct messages *messages, struct waiting **link, enum action action,
		   int64_t waited)
{
	struct waiting *waiting = *link;

	*link = waiting->next;
	waiting->finding.action = action_name(action);
	waiting->finding.waited = known_seconds(waited);
	finding_log_add(&messages->context->findings, waiting->pool, &waiting->finding,
			waiting->identity + action);
	pool_free(waiting->pool);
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
	struct pool *pool = pool_new();
	struct waiting *waiting = pool_make(pool, struct waiting);

	*waiting = (struct waiting){ messages->waiting,
				     pool,
				     describe(messages, pool, message),
				     message->key,
				     message->access.step.time,
				     message->access.step.pid };
	messages->waiting = waiting;
}

static void take_load(struct context *context, const struct module_message *message)
{
	context_note_load(context, message->name, (int64_t)message->time);
	coverage_note_module(context, message->name, module_is_rdma(message->name));
	if (text_is(message->name, CHECK_MODULE))
		checks_begin(&context->checks);
}

static int take_message(void *argument, void *message, size_t size)
{
	struct messages *messages = argument;
	struct context *context = messages->context;
	void *mark = pool_mark(messages->pool);

	switch (*(__u32 *)message) {
	case MESSAGE_STACK:
		engine_lose(&context->engine, LOSS_STACKS, !stacks_add(context->stacks, message));
		bequest_follow(context->bequest, context->bulletin);
		break;
	case MESSAGE_FINDING:
		take_finding(messages, message);
		break;
	case MESSAGE_HEAP:
		take_heap_finding(messages, message);
		break;
	case MESSAGE_WAITING:
		take_waiting(messages, message);
		break;
	case MESSAGE_VERDICT:
		take_verdict(messages, message);
		break;
	case MESSAGE_EVENT:
		take_event(messages, message);
		break;
	case MESSAGE_SLOW:
		stuck_take_slow(messages->stuck, message, probe_sets_missed_calls(messages->sets));
		break;
	case MESSAGE_MODULE:
		take_load(context, message);
		break;
	case MESSAGE_UNLOAD:
		take_unload(context, messages->pool, message);
		break;
	case MESSAGE_CALLERS:
		take_hidden_callers(context, message);
		break;
	case MESSAGE_UNWATCH:
		watches_prune(messages->watches);
		break;
	}
	pool_release(messages->pool, mark);
	/* libbpf stops at an error, and has consumed this message. */
	return ++messages->batch % BATCH ? 0 : -EAGAIN;
}

struct messages *messages_new(struct context *context, struct probe_sets *sets,
			      struct watches *watches, struct stuck *stuck)
{
	struct messages *messages = must(malloc(sizeof(*messages)));

	*messages = (struct messages){ .context = context,
				       .sets = sets,
				       .watches = watches,
				       .stuck = stuck,
				       .pool = pool_new() };
	messages->ring = ring_buffer__new(engine_map_fd(&context->engine, "messages"), take_message,
					  messages, NULL);
	if (messages->ring)
		return messages;
	pool_free(messages->pool);
	free(messages);
	return NULL;
}

void messages_free(struct messages *messages)
{
	if (!messages)
		return;
	ring_buffer__free(messages->ring);
	pool_free(messages->pool);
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
		messages->waiting->finding.cut_short = true;
		settle(messages, &messages->waiting, ACTION_DELAYED,
		       now_ns() - (int64_t)messages->waiting->since);
	}
}
