// SPDX-License-Identifier: GPL-2.0
/* rdmalife ls */
#include <stdlib.h>

#include "commands/commands.h"
#include "inspect/census.h"
#include "model/names.h"
#include "render/text.h"
#include "util/diag.h"

#define OPTION_KIND 256

struct arguments {
	__u64 wanted; /* a bit for each kind that was asked for */
	bool json;
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct arguments *arguments = state->input;
	unsigned int kind;

	if (key == ARGP_KEY_INIT) {
		state->child_inputs[0] = &arguments->json;
		return 0;
	}
	if (key != OPTION_KIND)
		return ARGP_ERR_UNKNOWN;
	kind = number_of(arg, kind_name, NR_KINDS);
	if (kind == NR_KINDS)
		exit(fail(STATUS_USAGE,
			  "there is no kind '%s'; the kinds are" KINDS(AS_LISTED_KIND), arg));
	arguments->wanted |= 1ULL << kind;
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
	.doc = "List the live objects, each under its parent, with owner and state, and with their age if a tracer saw them made.",
	.children = common_options,
};

static bool list(void *context, const struct sighting *seen, int depth)
{
	const struct arguments *arguments = context;
	struct object object = seen->object;

	if (arguments->wanted && !(arguments->wanted >> seen->kind & 1))
		return false;
	if (arguments->json)
		item_write(stdout, (struct item){ ITEM_OBJECT, .object = &object });
	else
		text_render_object(stdout, &object, arguments->wanted ? 0 : depth);
	return false;
}

int command_ls(int argc, char **argv)
{
	struct arguments arguments = {};
	struct history *history;
	struct sources sources;
	struct kmem *kmem;
	struct texts gaps;
	int status;

	argp_parse(&argp, argc, argv, 0, NULL, &arguments);
	status = open_kmem(&kmem);
	if (status)
		return status;
	history = history_find(kmem, 0);
	sources = sources_open(kmem, history, pool_new());
	if (!arguments.json)
		text_render_object_heading(stdout);
	census(&sources, 0, list, &arguments);

	if (!history)
		note("no tracer is running, so ages and the kernel's ids that have no device are unknown");
	else if (history->shared->lost[LOSS_OBJECTS])
		kmem_gap(kmem,
			 "the objects that the tracer had no room for; raise its --max-objects");
	gaps = kmem_take_gaps(kmem, sources.pool);
	for_each(gap, gaps)
		status = fail(STATUS_INCOMPLETE, "could not read %s", *gap);
	sources_close(&sources);
	pool_free(sources.pool);
	history_free(history);
	kmem_free(kmem);
	return finish_stdout(status);
}
