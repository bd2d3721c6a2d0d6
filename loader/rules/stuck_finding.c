// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "inspect/holders.h"
#include "rules/stuck_finding.h"
#include "util/clock.h"
#include "util/diag.h"
#include "util/hash.h"

static struct event_message start_of(const struct teardown *teardown, __u64 address,
				     const struct record *record)
{
	return (struct event_message){
		.kind = TEARDOWN_KIND(teardown),
		.address = address,
		.generation = record->generation,
		.step = { teardown->began, teardown->call.pid, teardown->call.site, OP_DESTROY, 0 },
	};
}

json_object *describe_stuck(struct context *context, const struct sources *sources,
			    const struct teardown *teardown, __u64 address, json_object *stack)
{
	static const char *const taken[] = { "holders", "references", "unexplained", "unknown",
					     "gaps" };
	json_object *answer = holders_of(sources, TEARDOWN_KIND(teardown), address,
					 teardown->call.pid),
		    *finding;
	struct event_message event;
	struct record record;

	history_record(sources->history, TEARDOWN_KIND(teardown), address, &record);
	event = start_of(teardown, address, &record);
	finding = describe_own_finding(context_describer(context), RULE_STUCK_TEARDOWN, &event,
				       &record, json_object_get(stack));
	share(get(finding, "task"), get(answer, "teardown"), "comm");
	if (address)
		add_sighting(finding, get(answer, "object"));
	for (size_t i = 0; i < ARRAY_SIZE(taken); i++)
		share(finding, answer, taken[i]);
	set_seconds(finding, "seconds", now_ns() - (int64_t)teardown->began);
	engine_lose(&context->engine, LOSS_HOLDERS, !get_bool(answer, "complete"));
	json_object_put(answer);
	return finding;
}

void report_ending(struct context *context, int64_t finding, json_object *object, int64_t took)
{
	json_object *record = context_record(context, "teardown");

	set_text(record, "state", "ended");
	set_int(record, "finding", finding);
	set(record, "object", json_object_get(object));
	set_seconds(record, "seconds", took);
	output_record(context->ledger.output, record);
}

void report_slow(struct context *context, const struct slow_message *message)
{
	const struct teardown *teardown = &message->teardown;
	/* A wait for netdevs is for a batch, and has no object of its own. */
	struct event_message event =
		start_of(teardown, teardown->address > 1 ? teardown->address : 0, &message->record);
	int64_t took = (int64_t)(message->ended - teardown->began), id;
	json_object *finding, *object;

	memcpy(event.comm, message->comm, sizeof(event.comm));
	finding =
		describe_own_finding(context_describer(context), RULE_STUCK_TEARDOWN, &event,
				     &message->record, stacks_get(context->stacks, message->stack));
	set_seconds(finding, "seconds", took);
	set_bool(finding, "ended", true);
	append_text(set(finding, "unknown", new_array()),
		    "its holders: it had ended before the tracer could look");
	object = json_object_get(get(finding, "object"));
	id = ledger_add(&context->ledger, finding, hash_bytes(message->stack, "slow", 4));
	if (id)
		report_ending(context, id, object, took);
	json_object_put(object);
}
