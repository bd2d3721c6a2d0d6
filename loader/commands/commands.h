/* SPDX-License-Identifier: GPL-2.0 */
/* The subcommands. Each takes its own name as argv[0], and returns the exit status. */
#ifndef RDMALIFE_COMMANDS_COMMANDS_H
#define RDMALIFE_COMMANDS_COMMANDS_H

#include <argp.h>

int command_trace(int argc, char **argv);
int command_report(int argc, char **argv);
int command_doctor(int argc, char **argv);

/* The options that several commands have. Its input is a bool, which --json sets. */
extern const struct argp_child common_options[];

/* Returns "status", unless what was printed could not be written. */
int finish_stdout(int status);

#endif
