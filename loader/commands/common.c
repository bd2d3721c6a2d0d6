// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "commands/commands.h"
#include "util/diag.h"

#define OPTION_JSON 256

static error_t parse(int key, char *arg, struct argp_state *state)
{
	switch (key) {
	case OPTION_JSON:
		*(bool *)state->input = true;
		diag_use_json();
		return 0;
	case 'v':
		diag_set_verbose(true);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{ "json", OPTION_JSON, NULL, 0, "Print JSON, one object a line, in place of text", 0 },
	{ "verbose", 'v', NULL, 0, "Show libbpf's and the verifier's messages", 0 },
	{}
};

static const struct argp argp = { .options = options, .parser = parse };

const struct argp_child common_options[] = { { .argp = &argp }, {} };

int finish_stdout(int status)
{
	if (fflush(stdout) || ferror(stdout))
		return fail(STATUS_USAGE, "cannot write standard output: %s", strerror(errno));
	return status;
}
