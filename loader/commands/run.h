/* SPDX-License-Identifier: GPL-2.0 */
/* A tracer with its output, its signals and its command: what `trace` and `explore` share. */
#ifndef RDMALIFE_COMMANDS_RUN_H
#define RDMALIFE_COMMANDS_RUN_H

#include "commands/child.h"
#include "commands/trace_options.h"
#include "render/output.h"

struct run {
	struct trace_arguments arguments;
	/* What is done between the start of the trace and its summary. */
	void (*work)(struct run *run, int64_t deadline);
	/* May be NULL. It sees each finding before that is written. */
	void (*annotate)(struct run *run, struct finding *finding);
	struct path_counts *paths; /* for the summary */
	struct tracer *tracer;
	struct output *output;
	struct child child;
	bool waiting_for_child, metrics_failed;
	int signals;
	int64_t metrics_due, news;
};

/* Returns the exit status. */
int run_trace(struct run *run);
/* Traces until the deadline, the command's end or a signal to stop. Returns that signal, or 0. */
int run_until(struct run *run, int64_t deadline);
/* With that signal, and then with SIGKILL. */
void run_stop_command(struct run *run, int signal);
/* Lets workers and RCU free what the command has left to them. Returns a signal to stop, or 0. */
int run_settle(struct run *run);
/* Among what was made since that time. */
void run_look_for_leaks(struct run *run, int64_t since);

#endif
