// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "attach/bulletin.h"
#include "attach/checks.h"
#include "attach/enforce.h"
#include "attach/tracer.h"
#include "findings/names.h"
#include "logs/kmsg.h"
#include "rules/drift.h"
#include "rules/kernel_report.h"
#include "rules/leaks.h"
#include "rules/messages.h"
#include "rules/stuck.h"
#include "util/clock.h"
#include "util/diag.h"

/* How often the tracer checks that it can still see. */
#define SELF_CHECK_PERIOD NS_PER_SECOND
/* How long the end of a trace waits for a teardown from before its start, or for a report's end. */
#define LAST_TEARDOWN (10 * NS_PER_SECOND)
#define LAST_REPORT (2 * NS_PER_SECOND)

struct tracer {
	struct context context;
	struct engine *engine;
	struct output *output;
	struct units *units;
	struct watches *watches;
	struct messages *messages;
	struct enforcer enforcer;
	struct stuck *stuck;
	struct kmsg *kmsg;
	struct drift drift;
	int64_t next_check, next_self_check;
};

static int64_t earlier(int64_t one, int64_t other)
{
	return one < other ? one : other;
}

static void take_report(void *argument, const struct log_report *report)
{
	struct tracer *tracer = argument;

	/* The stacks of its object, and any finding that foretold it, are among the messages. */
	for (int batch = 0; batch < 1000 && messages_take(tracer->messages); batch++)
		;
	take_kernel_report(&tracer->context, report, kmsg_time_of(tracer->kmsg, report));
}

static void module_changed(void *argument, const struct unit *unit, bool loaded)
{
	struct tracer *tracer = argument;
	json_object *record = context_record(&tracer->context, "module");

	set_text(record, "name", unit_module(unit));
	set_text(record, "state", loaded ? "loaded" : "unloaded");
	if (loaded) {
		unit_list(unit, set(record, "probes", new_array()));
		unit_warn(unit);
		engine_lose(tracer->engine, LOSS_PROBES, unit_missing(unit));
	}
	find_ucma_device(tracer->engine);
	context_close(&tracer->context);
	output_record(tracer->output, record);
}

static int attach_units(struct tracer *tracer, const struct engine_options *options)
{
	struct context *context = &tracer->context;
	int err = engine_init(tracer->engine, options);

	if (err)
		return err;
	context->bulletin = bulletin_new();
	if (context->bulletin < 0)
		return context->bulletin;
	context->stacks = stacks_new(context->bulletin, sizeof(struct bulletin));
	tracer->watches = watches_new(tracer->engine);
	tracer->units = units_new(tracer->engine);
	if (tracer->units)
		tracer->messages =
			messages_new(context, tracer->units, tracer->watches, tracer->stuck);
	return tracer->messages ? 0 : -errno;
}

static int attach(struct tracer *tracer, const struct tracer_options *options)
{
	int err = attach_units(tracer, &options->engine);

	if (err)
		return fail(STATUS_CANNOT_TRACE, "cannot trace: " ENGINE_PROBLEM, strerror(-err));
	for (size_t i = 0; i < options->nr_netdevs; i++) {
		err = watches_add(tracer->watches, options->netdevs[i]);
		if (err)
			return fail(err == -ENODEV ? STATUS_USAGE : STATUS_CANNOT_TRACE,
				    "cannot watch %s: %s", options->netdevs[i], watch_problem(err));
	}
	err = bulletin_post(tracer->context.bulletin, engine_map_fd(tracer->engine, SHARED_MAP),
			    engine_map_fd(tracer->engine, "records"),
			    watches_tallies_fd(tracer->watches));
	if (err)
		return fail(STATUS_CANNOT_TRACE,
			    "cannot trace: cannot write a memory file: %s; raise 'ulimit -f'",
			    strerror(-err));
	return options->engine.enforce ? enforcer_start(&tracer->enforcer, tracer->engine) : 0;
}

static int start(struct tracer *tracer)
{
	json_object *probes = units_list(tracer->units), *probe, *record;
	struct utsname system;
	bool any = false;

	for_each_item(probe, probes)
		any |= text_is(probe, "state", "attached");
	if (!any) {
		fail(STATUS_CANNOT_TRACE, "cannot trace: no probe could be attached: %s",
		     get_text(item_at(probes, 0), "problem"));
		json_object_put(probes);
		return STATUS_CANNOT_TRACE;
	}
	engine_lose(tracer->engine, LOSS_PROBES, units_warn(tracer->units));
	tracer->kmsg = kmsg_new(take_report, tracer);
	if (!tracer->kmsg) {
		note(KMSG_PROBLEM);
		engine_lose(tracer->engine, LOSS_LOG, 1);
	}
	__atomic_store_n(&tracer->engine->shared->phase, PHASE_TRACING, __ATOMIC_SEQ_CST);
	stuck_find_older(tracer->stuck);

	uname(&system);
	record = context_record(&tracer->context, "start");
	set_int(record, "schema", SCHEMA);
	set_text(record, "kernel", system.release);
	set(record, "probes", probes);
	if (tracer->engine->enforce)
		set(record, "enforcement", describe_enforcement(tracer->engine));
	output_record(tracer->output, record);
	return output_failed(tracer->output) ? STATUS_USAGE : 0;
}

int tracer_new(const struct tracer_options *options, struct output *output, struct tracer **result)
{
	struct tracer *tracer = must(calloc(1, sizeof(*tracer)));
	int status = run_checks("trace");

	tracer->engine = &tracer->context.engine;
	tracer->output = output;
	tracer->context.ledger = (struct ledger){ .output = output,
						  .suppressions = options->suppressions,
						  .debug = options->debug };
	tracer->context.module_loads = new_object();
	tracer->stuck = stuck_new(&tracer->context, options->engine.stuck_after);
	if (!status && check_switches())
		status = fail(STATUS_CANNOT_TRACE, "cannot trace: %s", check_switches());
	if (!status && options->engine.enforce)
		status = enforcer_claim(&tracer->enforcer);
	status = status ?: attach(tracer, options) ?: start(tracer);
	if (status)
		tracer_free(tracer);
	else
		*result = tracer;
	return status;
}

void tracer_free(struct tracer *tracer)
{
	struct context *context = &tracer->context;

	kmsg_free(tracer->kmsg);
	if (tracer->watches)
		watches_free(tracer->watches);
	if (tracer->units)
		units_free(tracer->units);
	enforcer_destroy(&tracer->enforcer);
	messages_free(tracer->messages);
	stuck_free(tracer->stuck);
	context_close(context);
	engine_destroy(tracer->engine);
	json_object_put(context->module_loads);
	stacks_free(context->stacks);
	ledger_destroy(&context->ledger);
	if (context->bulletin > 0)
		close(context->bulletin);
	free(tracer);
}

static void read_log(struct tracer *tracer)
{
	if (tracer->kmsg)
		engine_lose(tracer->engine, LOSS_LOG, kmsg_read(tracer->kmsg));
}

/* A sentinel sees ftrace being switched off, however briefly. This is for the other switch. */
static void check_self(struct tracer *tracer, bool last)
{
	if (!tracer->engine->shared->lost[LOSS_OUTAGES] && check_switches())
		engine_lose(tracer->engine, LOSS_OUTAGES, 1);
	drift_check(&tracer->drift, &tracer->context, tracer->units, last);
	tracer->next_self_check = now_ns() + SELF_CHECK_PERIOD;
}

void tracer_poll(struct tracer *tracer, int fd, int64_t deadline)
{
	struct pollfd fds[] = {
		{ .fd = units_fd(tracer->units), .events = POLLIN },
		{ .fd = watches_fd(tracer->watches), .events = POLLIN },
		{ .fd = tracer->kmsg ? kmsg_fd(tracer->kmsg) : -1, .events = POLLIN },
		{ .fd = messages_fd(tracer->messages), .events = POLLIN },
		{ .fd = fd, .events = POLLIN },
	};
	int64_t log_due = tracer->kmsg ? kmsg_due(tracer->kmsg) : INT64_MAX;
	int64_t due = earlier(earlier(deadline, log_due),
			      earlier(tracer->next_check, tracer->next_self_check));
	int64_t left_ms = (due - now_ns()) / NS_PER_MS + 1;

	poll(fds, ARRAY_SIZE(fds), left_ms < 0 ? 0 : (int)left_ms);
	messages_take(tracer->messages);
	if (fds[0].revents)
		units_sync(tracer->units, module_changed, tracer);
	if (fds[1].revents)
		watches_follow_cpus(tracer->watches);
	if (fds[2].revents || now_ns() >= log_due)
		read_log(tracer);
	if (now_ns() >= tracer->next_self_check)
		check_self(tracer, false);
	if (now_ns() >= tracer->next_check)
		tracer->next_check = stuck_check(tracer->stuck);
}

size_t tracer_leaks(struct tracer *tracer, int64_t start, bool report)
{
	int64_t since[NR_KINDS];

	if (report && units_missed_calls(tracer->units)) {
		note("cannot judge leaks, as a call that was not seen may have been a free");
		return 0;
	}
	/* The stacks of the objects, and the loads of modules, are among the messages. */
	for (int batch = 0; batch < 1000 && messages_take(tracer->messages); batch++)
		;
	units_frees_seen_since(tracer->units, start, since);
	return find_leaks(&tracer->context, since, report);
}

int64_t tracer_news(const struct tracer *tracer)
{
	return (int64_t)tracer->context.ledger.nr_entries * MAX_FINDINGS +
	       stuck_count(tracer->stuck);
}

static json_object *count_by(const char *(*name_of)(unsigned int), const void *counts, int first,
			     int end)
{
	json_object *object = new_object();

	for (int i = first; i < end; i++)
		set_int(object, name_of(i), ((const int64_t *)counts)[i]);
	return object;
}

json_object *tracer_counts(struct tracer *tracer, const char *type)
{
	const struct shared *shared = tracer->engine->shared;
	const struct ledger *ledger = &tracer->context.ledger;
	json_object *record = context_record(&tracer->context, type);
	int64_t lost;

	set(record, "created", count_by(kind_name, shared->created, 0, NR_KINDS));
	set(record, "adopted", count_by(kind_name, shared->adopted, 0, NR_KINDS));
	set(record, "live", count_by(kind_name, shared->live, 0, NR_KINDS));
	set_int(record, "findings", ledger->findings);
	set(record, "by_rule", count_by(rule_name, ledger->by_rule, 0, NR_RULES));
	set_int(record, "suppressed", ledger->suppressed);
	set_int(record, "stuck", stuck_count(tracer->stuck));
	set(record, "actions",
	    count_by(action_name, shared->actions, ACTION_REPORTED + 1, NR_ACTIONS));
	if (tracer->engine->enforce)
		set(record, "enforcement", describe_enforcement(tracer->engine));
	lost = count_losses(&tracer->context, tracer->units, set(record, "losses", new_object()));
	set_int(record, "lost", lost);
	set_bool(record, "complete", !lost);
	return record;
}

static void finish_waiting(struct tracer *tracer)
{
	int64_t deadline = now_ns() + LAST_TEARDOWN;

	while (stuck_undecided(tracer->stuck) && now_ns() < deadline)
		tracer_poll(tracer, -1, deadline);
	read_log(tracer);
	deadline = now_ns() + LAST_REPORT;
	while (tracer->kmsg && kmsg_due(tracer->kmsg) != INT64_MAX && now_ns() < deadline)
		tracer_poll(tracer, -1, deadline);
}

json_object *tracer_stop(struct tracer *tracer)
{
	json_object *summary;

	finish_waiting(tracer);
	/* Too late to see anything of such a module, but the trace should say that it came. */
	units_sync(tracer->units, module_changed, tracer);
	watches_follow_cpus(tracer->watches);
	check_self(tracer, true);
	stuck_check(tracer->stuck);
	engine_lose(tracer->engine, LOSS_TEARDOWNS, stuck_undecided(tracer->stuck));
	read_log(tracer);
	kmsg_free(tracer->kmsg);
	tracer->kmsg = NULL;
	__atomic_store_n(&tracer->engine->shared->phase, PHASE_STOPPED, __ATOMIC_SEQ_CST);
	messages_drain(tracer->messages);

	summary = tracer_counts(tracer, "summary");
	set_int(summary, "records", engine_count_records(tracer->engine));
	set(summary, "netdevs", watches_describe(tracer->watches, tracer->context.stacks));
	set(summary, "repeats",
	    ledger_repeats(&tracer->context.ledger, engine_map_fd(tracer->engine, "repeats")));
	return summary;
}
