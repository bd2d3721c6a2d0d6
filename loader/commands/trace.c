// SPDX-License-Identifier: GPL-2.0
/* rdmalife trace */
#include <errno.h>
#include <limits.h>
#include <net/if.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "attach/tracer.h"
#include "attach/watch.h"
#include "commands/child.h"
#include "commands/commands.h"
#include "findings/saved.h"
#include "util/clock.h"
#include "util/diag.h"

#define MAX_SECONDS 1e9
/* How long the command gets to end, after each signal that it is sent. */
#define GRACE (2 * NS_PER_SECOND)
#define NEVER INT64_MAX

struct arguments {
	struct tracer_options tracer;
	const char *netdevs[MAX_WATCHES];
	const char *path;
	char **command;
	int64_t duration;
	bool json;
};

enum {
	OPTION_DURATION = 256,
	OPTION_EVENTS,
	OPTION_WATCH
};

static const struct argp_option options[] = {
	{ "output", 'o', "FILE", 0, "Also save the trace in FILE, as JSON, for 'rdmalife report'",
	  0 },
	{ "duration", OPTION_DURATION, "SEC", 0, "Stop after SEC seconds", 0 },
	{ "events", OPTION_EVENTS, NULL, 0, "Print every lifetime event, not only findings", 0 },
	{ "watch-netdev", OPTION_WATCH, "NAME", 0,
	  "See every dev_hold() and dev_put() of this netdev; up to four times", 0 },
	{}
};

static int64_t parse_seconds(const char *option, const char *arg)
{
	char *end;
	double seconds = strtod(arg, &end);

	if (*end || !(seconds > 0 && seconds <= MAX_SECONDS))
		exit(fail(STATUS_USAGE,
			  "%s takes a number of seconds above 0 and up to %.0f, not '%s'", option,
			  MAX_SECONDS, arg));
	return (int64_t)(seconds * (double)NS_PER_SECOND) ?: 1;
}

static void add_netdev(struct arguments *arguments, const char *name)
{
	size_t *count = &arguments->tracer.nr_netdevs;
	unsigned int index = if_nametoindex(name);

	for (size_t i = 0; i < *count; i++)
		if (if_nametoindex(arguments->netdevs[i]) == index)
			return;
	if (!index || *count == MAX_WATCHES)
		exit(fail(STATUS_USAGE, "cannot watch %s: %s", name,
			  watch_problem(index ? -ENOSPC : -ENODEV)));
	arguments->netdevs[(*count)++] = name;
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct arguments *arguments = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &arguments->json;
		return 0;
	case 'o':
		arguments->path = arg;
		return 0;
	case OPTION_DURATION:
		arguments->duration = parse_seconds("--duration", arg);
		return 0;
	case OPTION_EVENTS:
		arguments->tracer.events = true;
		return 0;
	case OPTION_WATCH:
		add_netdev(arguments, arg);
		return 0;
	case ARGP_KEY_ARGS:
		arguments->command = &state->argv[state->next];
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp argp = {
	.options = options,
	.parser = parse,
	.args_doc = "[-- COMMAND...]",
	.doc = "Follow the lifetimes of RDMA objects and report stale accesses: until interrupted, for a time, or while COMMAND runs.",
	.children = common_options,
};

struct run {
	struct tracer *tracer;
	struct output *output;
	struct child child;
	bool wrapped;
	int signals;
};

/* Signals wait from now on, so that one during the attaching still gives a summary. */
static int catch_signals(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

/* Traces until the deadline, the command's end or a signal to stop. Returns that signal, or 0. */
static int trace_until(struct run *run, int64_t deadline)
{
	for (;;) {
		int64_t left_ms = (deadline - now_ns()) / NS_PER_MS;
		struct signalfd_siginfo info;

		while (read(run->signals, &info, sizeof(info)) == sizeof(info))
			if (info.ssi_signo == SIGINT || info.ssi_signo == SIGTERM)
				return (int)info.ssi_signo;
		if (left_ms <= 0 || (run->wrapped && !child_running(&run->child)))
			return 0;
		/* A command is worth more than its trace, so it is left to finish. */
		if (output_failed(run->output) && !run->wrapped)
			return 0;
		tracer_poll(run->tracer, run->signals, left_ms > INT_MAX ? INT_MAX : (int)left_ms);
	}
}

/* Its exit destroys objects, so the trace goes on meanwhile. */
static void stop_command(struct run *run, int signal)
{
	const int steps[] = { signal, SIGKILL };

	for (size_t i = 0; i < ARRAY_SIZE(steps) && child_running(&run->child); i++) {
		kill(run->child.pid, steps[i]);
		trace_until(run, now_ns() + GRACE);
	}
	if (child_running(&run->child)) {
		note("the command is stuck in the kernel; /proc/%d/stack shows where",
		     run->child.pid);
		run->child.status = 128 + SIGKILL;
	}
}

static int trace(struct run *run, const struct arguments *arguments)
{
	int64_t deadline = arguments->duration ? now_ns() + arguments->duration : NEVER;
	json_object *summary;
	int signal, status;
	bool timed_out;

	run->wrapped = arguments->command;
	if (run->wrapped)
		child_start(&run->child, arguments->command, output_is_json(run->output));
	signal = trace_until(run, deadline);
	timed_out = !signal && child_running(&run->child);
	stop_command(run, signal ?: SIGTERM);
	/* Being stopped at the time that was asked for is no failure. */
	if (timed_out && !child_running(&run->child))
		run->child.status = 0;

	summary = tracer_stop(run->tracer);
	if (run->wrapped)
		set_int(summary, "command_status", run->child.status);
	status = summary_status(summary);
	output_record(run->output, summary);
	return output_failed(run->output) && status != STATUS_FINDINGS ? STATUS_USAGE : status;
}

int command_trace(int argc, char **argv)
{
	struct arguments arguments = { .tracer.netdevs = arguments.netdevs };
	struct run run = {};
	int status;

	argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &arguments);
	run.output = output_new(arguments.json, arguments.path);
	if (!run.output)
		return STATUS_USAGE;
	run.signals = catch_signals();
	if (run.signals < 0)
		status = fail(STATUS_CANNOT_TRACE, "cannot catch signals: %s", strerror(errno));
	else
		status = tracer_new(&arguments.tracer, run.output, &run.tracer);
	if (!status) {
		status = trace(&run, &arguments);
		tracer_free(run.tracer);
	}
	output_free(run.output);
	return status;
}
