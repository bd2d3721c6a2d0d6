// SPDX-License-Identifier: GPL-2.0
/* rdmalife report */
#include <errno.h>
#include <string.h>

#include "commands/commands.h"
#include "findings/saved.h"
#include "findings/text.h"
#include "util/diag.h"

static error_t parse(int key, char *arg, struct argp_state *state)
{
	char **path = state->input;

	if (key == ARGP_KEY_NO_ARGS)
		argp_error(state, "name the file that 'rdmalife trace -o FILE' saved");
	if (key != ARGP_KEY_ARG || *path)
		return ARGP_ERR_UNKNOWN;
	*path = arg;
	return 0;
}

static const struct argp argp = {
	.parser = parse,
	.args_doc = "FILE",
	.doc = "Print a saved trace as text, and exit as its run did. FILE may be - for standard input.",
};

static void render(void *out, const json_object *record)
{
	text_render(out, record);
}

int command_report(int argc, char **argv)
{
	char *path = NULL;
	FILE *file;
	int status;

	argp_parse(&argp, argc, argv, 0, NULL, &path);
	if (!path)
		return STATUS_USAGE;
	file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	if (!file)
		return fail(STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
	status = saved_read(file, file == stdin ? "standard input" : path, render, stdout);
	fclose(file);
	return finish_stdout(status);
}
