// SPDX-License-Identifier: GPL-2.0
/* rdmalife modules */
#include <string.h>

#include "commands/commands.h"
#include "modules/status.h"
#include "modules/swap.h"
#include "util/diag.h"

#define OPTION_DIR 256

struct arguments {
	const char *verb, *directory;
	bool json;
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct arguments *arguments = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &arguments->json;
	else if (key == OPTION_DIR)
		arguments->directory = arg;
	else if (key == ARGP_KEY_ARG && !state->arg_num)
		arguments->verb = arg;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_option options[] = {
	{ "dir", OPTION_DIR, "DIR", 0, "Load the patched modules from DIR", 0 }, {}
};

static const struct argp argp = {
	.options = options,
	.parser = parse,
	.args_doc = "status|load|restore",
	.doc = "Show which modules are patched, load the patched ones in place of the stock ones, or bring those back.",
	.children = common_options,
};

static int show_status(bool json)
{
	struct pool *pool = pool_new();
	struct module_states states = describe_modules(pool);

	show((struct item){ ITEM_MODULES, .modules = &states }, json);
	pool_free(pool);
	return finish_stdout(0);
}

int command_modules(int argc, char **argv)
{
	struct arguments arguments = { .verb = "status" };
	int status = 0;

	argp_parse(&argp, argc, argv, 0, NULL, &arguments);
	if (!strcmp(arguments.verb, "load"))
		status = swap_in(arguments.directory);
	else if (!strcmp(arguments.verb, "restore"))
		status = swap_back();
	else if (strcmp(arguments.verb, "status") != 0)
		status = fail(STATUS_USAGE, "'modules' takes status, load or restore, not '%s'",
			      arguments.verb);
	return status ?: show_status(arguments.json);
}
