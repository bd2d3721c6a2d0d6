// SPDX-License-Identifier: GPL-2.0
/* rdmalife modules */
#include <string.h>

#include "commands/commands.h"
#include "findings/print.h"
#include "findings/text.h"
#include "fixes.h"
#include "modules/patched.h"
#include "modules/sets.h"
#include "modules/swap.h"
#include "util/diag.h"
#include "util/files.h"

#define OPTION_DIR 256
#define AS_PAIR(patch, cure) { patch, cure },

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

/* A patch's name starts with its module, which the version leaves out. */
static void add_fix(json_object *fixes, const char *suffix)
{
	static const char *const known[][2] = { FIXES(AS_PAIR) };
	json_object *fix = append(fixes, new_object());

	set_text(fix, "name", suffix);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (!strcmp(strchr(known[i][0], '-') + 1, suffix)) {
			set_text(fix, "name", known[i][0]);
			set_text(fix, "cures", known[i][1]);
		}
	}
}

static void describe_module(json_object *module, const char *name)
{
	char version[512], *rest = version, *patch;
	json_object *fixes;

	set_text(module, "name", name);
	set_text(module, "state",
		 module_is_patched(name) ? "patched" :
		 module_loaded(name)	 ? "stock" :
					   "not loaded");
	set_bool(module, "gates", false);
	fixes = set(module, "fixes", new_array());
	if (!module_is_patched(name))
		return;
	read_file(version, sizeof(version), "/sys/module/%s/version", name);
	set_text(module, "version", strsep(&rest, "+\n"));
	while ((patch = strsep(&rest, "+\n"))) {
		if (!strcmp(patch, "gates"))
			set_bool(module, "gates", true);
		else if (*patch)
			add_fix(fixes, patch);
	}
}

static void print_status(FILE *out, const json_object *status)
{
	json_object *module, *fix;

	for_each_item(module, get(status, "modules")) {
		fprintf(out, "%-9s %s", get_text(module, "name"), get_text(module, "state"));
		if (get(module, "version")) {
			fputs(" (", out);
			print_field(out, module, "version");
			fputs(get_bool(module, "gates") ? ", with gates)" : ")", out);
		}
		fputc('\n', out);
		for_each_item(fix, get(module, "fixes")) {
			fputs("  fixed: ", out);
			print_field(out, fix, "name");
			fprintf(out, ": %s\n", get_text(fix, "cures"));
		}
	}
	text_render_hooks(out, get(status, "hooks"));
}

static int show_status(bool json)
{
	json_object *status = record_new("modules"), *modules = set(status, "modules", new_array());

	for (int i = CORE + 1; i < NR_MODULES; i++)
		describe_module(append(modules, new_object()), module_names[i]);
	describe_module(append(modules, new_object()), module_names[CORE]);
	set(status, "hooks", describe_hooks());
	show(status, json, print_status);
	json_object_put(status);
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
