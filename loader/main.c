// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "commands/commands.h"
#include "util/diag.h"

const char *argp_program_version = "rdmalife " VERSION;

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "trace", command_trace, "Follow object lifetimes and report stale accesses" },
	{ "explore", command_explore,
	  "Run a command through each error path and race, in a guest" },
	{ "mark", command_mark, "Start a named section in the running trace" },
	{ "ls", command_ls, "List the live objects" },
	{ "holders", command_holders, "Show what a teardown is waiting for" },
	{ "report", command_report, "Print a saved trace" },
	{ "explain", command_explain, "Say what a crash or hang in a kernel log is about" },
	{ "doctor", command_doctor, "Show what this kernel allows" },
	{ "fixes", command_fixes, "Show which fixes this kernel needs" },
	{ "modules", command_modules, "Swap the patched modules in and out" },
};

static void usage(FILE *out)
{
	fputs("Usage: rdmalife COMMAND [OPTION...]\n"
	      "Find lifetime bugs in the RDMA stack of a running kernel.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
	fputs("\n'rdmalife COMMAND --help' lists a command's options.\n"
	      "Exit status: 0 clean, 1 findings, 2 bad usage or input, 3 incomplete,\n"
	      "4 cannot trace here, 5 the wrapped command failed.\n",
	      out);
}

int main(int argc, char **argv)
{
	static char name[32];

	if (argc < 2) {
		usage(stderr);
		return STATUS_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		usage(stdout);
		return finish_stdout(0);
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		puts(argp_program_version);
		return finish_stdout(0);
	}

	argp_err_exit_status = STATUS_USAGE;
	diag_set_verbose(false);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(argv[1], commands[i].name) != 0)
			continue;
		snprintf(name, sizeof(name), "rdmalife %s", commands[i].name);
		argv[1] = name;
		return commands[i].run(argc - 1, argv + 1);
	}
	return fail(STATUS_USAGE, "there is no command '%s'; 'rdmalife --help' lists them",
		    argv[1]);
}
