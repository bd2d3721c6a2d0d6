// SPDX-License-Identifier: GPL-2.0
/* rdmalife ls */
#include <stdlib.h>
#include <string.h>

#include "commands/commands.h"
#include "findings/names.h"
#include "findings/text.h"
#include "inspect/census.h"
#include "util/diag.h"

#define OPTION_KIND 256

struct arguments {
	unsigned int kinds; /* a bit for each that was asked for */
	bool json;
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct arguments *arguments = state->input;
	int kind = 0;

	if (key == ARGP_KEY_INIT) {
		state->child_inputs[0] = &arguments->json;
		return 0;
	}
	if (key != OPTION_KIND)
		return ARGP_ERR_UNKNOWN;
	while (kind < NR_KINDS && strcmp(kind_name(kind), arg) != 0)
		kind++;
	if (kind == NR_KINDS)
		exit(fail(STATUS_USAGE, "there is no kind '%s'; the kinds are" KINDS(AS_LISTED),
			  arg));
	arguments->kinds |= 1U << kind;
	return 0;
}

static const struct argp_option options[] = {
	{ "kind", OPTION_KIND, "KIND", 0,
	  "List only objects of this kind, such as cm_id; may be repeated", 0 },
	{}
};

static const struct argp argp = {
	.options = options,
	.parser = parse,
	.doc = "List the live objects, with owner and state, and with their age if a tracer saw them made.",
	.children = common_options,
};

static void list(void *context, const struct sighting *seen)
{
	const struct arguments *arguments = context;
	json_object *record;

	if (arguments->kinds && !(arguments->kinds & 1U << seen->kind))
		return;
	record = record_new("object");
	share_all(record, seen->object);
	show(record, arguments->json, text_render_object);
	json_object_put(record);
}

int command_ls(int argc, char **argv)
{
	struct arguments arguments = {};
	struct history *history;
	struct memory *memory;
	json_object *gaps, *gap;
	int status;

	argp_parse(&argp, argc, argv, 0, NULL, &arguments);
	status = open_memory(&memory);
	if (status)
		return status;
	history = history_find(memory, 0);
	if (!arguments.json)
		text_render_object_heading(stdout);
	census(&(struct sources){ memory, history }, 0, list, &arguments);

	if (!history)
		note("no tracer is running, so ages and the kernel's ids that have no device are unknown");
	else if (history->shared->lost[LOSS_OBJECTS])
		memory_gap(memory,
			   "the objects that the tracer had no room for; raise its --max-objects");
	gaps = memory_take_gaps(memory);
	for_each_item(gap, gaps)
		status = fail(STATUS_INCOMPLETE, "could not read %s", json_object_get_string(gap));
	json_object_put(gaps);
	history_free(history);
	memory_free(memory);
	return finish_stdout(status);
}
