// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <malloc.h>
#include <string.h>

#include "rules/context.h"
#include "util/clock.h"
#include "util/diag.h"

/* NTP steers the monotonic clock and not the log's, so their difference wanders. */
const struct describer *context_describer(struct context *context)
{
	if (!context->clock_read_at || now_ns() - context->clock_read_at > 10 * NS_PER_SECOND) {
		context->engine.shared->clock_offset = engine_clock_offset(&context->engine);
		context->describer =
			(struct describer){ context->stacks, context->engine.shared->clock_offset };
		context->clock_read_at = now_ns();
	}
	return &context->describer;
}

json_object *context_record(struct context *context, const char *type)
{
	json_object *record = record_new(type);

	set_seconds(record, "time", now_ns() - context_describer(context)->clock_offset);
	return record;
}

static void cannot_look(struct context *context)
{
	note(MEMORY_PROBLEM, strerror(errno));
	engine_lose(&context->engine, LOSS_HOLDERS, 1);
}

struct memory *context_memory(struct context *context)
{
	context->memory = context->memory ?: memory_new();
	if (!context->memory)
		cannot_look(context);
	return context->memory;
}

struct history *context_open(struct context *context)
{
	struct history *history;

	if (!context_memory(context))
		return NULL;
	history = history_open(context->memory, context->bulletin);
	if (!history)
		cannot_look(context);
	return history;
}

void context_close(struct context *context)
{
	if (!context->memory)
		return;
	memory_free(context->memory);
	context->memory = NULL;
	malloc_trim(0);
}

void add_sighting(json_object *finding, const json_object *object)
{
	json_object *known = get(finding, "object");

	json_object_object_foreach((json_object *)object, key, value)
		if (value &&
		    (strcmp(key, "owner") != 0 || get(value, "pid") || get(value, "module")))
			set(known, key, json_object_get(value));
}
