// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <bpf/bpf.h>

#include "attach/checks.h"
#include "attach/tracer.h"
#include "attach/units.h"
#include "attach/watch.h"
#include "findings/describe.h"
#include "findings/names.h"
#include "util/clock.h"
#include "util/diag.h"

/* Messages to take before looking at signals and modules again. */
#define BATCH 256

struct reported {
	__u64 key;
	json_object *title;
};

struct tracer {
	struct engine engine;
	struct units *units;
	struct watches *watches;
	struct stacks *stacks;
	struct ring_buffer *ring;
	struct output *output;
	struct describer describer;
	int64_t clock_read_at;
	unsigned int batch;
	struct reported *findings;
	size_t nr_findings;
};

static void lose(struct tracer *tracer, enum loss loss, __u64 count)
{
	__sync_fetch_and_add(&tracer->engine.shared->lost[loss], count);
}

/* Returns the total, and sets a field of "losses" for each kind if that is not NULL. */
static int64_t count_losses(const struct tracer *tracer, json_object *losses)
{
	int64_t total = 0;

	for (int loss = 0; loss < NR_LOSSES; loss++) {
		int64_t count = (int64_t)tracer->engine.shared->lost[loss];

		if (loss == LOSS_CALLS)
			count += (int64_t)units_lost_calls(tracer->units);
		if (losses)
			set_int(losses, loss_name(loss), count);
		total += count;
	}
	return total;
}

/* NTP steers the monotonic clock and not the log's, so their difference wanders. */
static const struct describer *describer(struct tracer *tracer)
{
	if (!tracer->clock_read_at || now_ns() - tracer->clock_read_at > 10 * NS_PER_SECOND) {
		tracer->describer.clock_offset = engine_clock_offset(&tracer->engine);
		tracer->clock_read_at = now_ns();
	}
	return &tracer->describer;
}

static json_object *record_now(struct tracer *tracer, const char *type)
{
	json_object *record = record_new(type);

	set_seconds(record, "time", now_ns() - describer(tracer)->clock_offset);
	return record;
}

static void take_finding(struct tracer *tracer, const struct finding_message *message)
{
	json_object *finding = describe_finding(describer(tracer), message), *title = new_object();

	tracer->findings = must(
		reallocarray(tracer->findings, tracer->nr_findings + 1, sizeof(*tracer->findings)));
	tracer->findings[tracer->nr_findings++] = (struct reported){ message->key, title };
	set_int(title, "id", (int64_t)tracer->nr_findings);
	set_text(title, "rule", get_text(finding, "rule"));
	set_text(title, "function", get_text(get(finding, "at"), "function"));

	set_int(finding, "id", (int64_t)tracer->nr_findings);
	set_bool(finding, "after_loss", count_losses(tracer, NULL));
	output_record(tracer->output, finding);
}

static int take_message(void *context, void *message, size_t size)
{
	struct tracer *tracer = context;

	switch (*(__u32 *)message) {
	case MESSAGE_STACK:
		if (!stacks_add(tracer->stacks, message))
			lose(tracer, LOSS_STACKS, 1);
		break;
	case MESSAGE_FINDING:
		take_finding(tracer, message);
		break;
	case MESSAGE_EVENT:
		output_record(tracer->output, describe_event(describer(tracer), message));
		break;
	case MESSAGE_UNWATCH:
		watches_prune(tracer->watches);
		break;
	}
	/* libbpf stops at an error, and has consumed this message. */
	return ++tracer->batch % BATCH ? 0 : -EAGAIN;
}

static void module_changed(void *context, const struct unit *unit, bool loaded)
{
	struct tracer *tracer = context;
	json_object *record = record_now(tracer, "module");

	set_text(record, "name", unit_module(unit));
	set_text(record, "state", loaded ? "loaded" : "unloaded");
	if (loaded) {
		unit_list(unit, set(record, "probes", new_array()));
		unit_warn(unit);
		lose(tracer, LOSS_PROBES, unit_missing(unit));
	}
	output_record(tracer->output, record);
}

static int attach(struct tracer *tracer, const struct tracer_options *options)
{
	int err;

	for (size_t i = 0; i < nr_checks; i++) {
		const char *problem = checks[i].run();

		if (problem)
			return fail(STATUS_CANNOT_TRACE, "cannot trace: %s", problem);
	}
	err = engine_init(&tracer->engine, options->events);
	if (!err) {
		tracer->ring = ring_buffer__new(engine_map_fd(&tracer->engine, "messages"),
						take_message, tracer, NULL);
		tracer->units = tracer->ring ? units_new(&tracer->engine) : NULL;
		err = tracer->units ? 0 : -errno;
	}
	if (err)
		return fail(STATUS_CANNOT_TRACE, "cannot trace: " ENGINE_PROBLEM, strerror(-err));

	tracer->watches = watches_new(&tracer->engine);
	for (size_t i = 0; i < options->nr_netdevs; i++) {
		err = watches_add(tracer->watches, options->netdevs[i]);
		if (err)
			return fail(err == -ENODEV ? STATUS_USAGE : STATUS_CANNOT_TRACE,
				    "cannot watch %s: %s", options->netdevs[i], watch_problem(err));
	}
	return 0;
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
	lose(tracer, LOSS_PROBES, units_warn(tracer->units));
	__atomic_store_n(&tracer->engine.shared->phase, PHASE_TRACING, __ATOMIC_SEQ_CST);

	uname(&system);
	record = record_now(tracer, "start");
	set_int(record, "schema", SCHEMA);
	set_text(record, "kernel", system.release);
	set(record, "probes", probes);
	output_record(tracer->output, record);
	return output_failed(tracer->output) ? STATUS_USAGE : 0;
}

int tracer_new(const struct tracer_options *options, struct output *output, struct tracer **result)
{
	struct tracer *tracer = must(calloc(1, sizeof(*tracer)));
	int status;

	tracer->output = output;
	tracer->stacks = stacks_new();
	tracer->describer.stacks = tracer->stacks;
	status = attach(tracer, options) ?: start(tracer);
	if (status)
		tracer_free(tracer);
	else
		*result = tracer;
	return status;
}

void tracer_free(struct tracer *tracer)
{
	if (tracer->watches)
		watches_free(tracer->watches);
	if (tracer->units)
		units_free(tracer->units);
	ring_buffer__free(tracer->ring);
	engine_destroy(&tracer->engine);
	stacks_free(tracer->stacks);
	for (size_t i = 0; i < tracer->nr_findings; i++)
		json_object_put(tracer->findings[i].title);
	free(tracer->findings);
	free(tracer);
}

void tracer_poll(struct tracer *tracer, int fd, int timeout_ms)
{
	struct pollfd fds[] = {
		{ .fd = ring_buffer__epoll_fd(tracer->ring), .events = POLLIN },
		{ .fd = units_fd(tracer->units), .events = POLLIN },
		{ .fd = fd, .events = POLLIN },
	};

	if (poll(fds, ARRAY_SIZE(fds), timeout_ms) <= 0)
		return;
	ring_buffer__consume(tracer->ring);
	if (fds[1].revents)
		units_sync(tracer->units, module_changed, tracer);
}

static json_object *count_by_kind(const __u64 *counts)
{
	json_object *object = new_object();

	for (int kind = 0; kind < NR_KINDS; kind++)
		set_int(object, kind_name(kind), (int64_t)counts[kind]);
	return object;
}

static json_object *list_repeats(const struct tracer *tracer)
{
	int fd = engine_map_fd(&tracer->engine, "repeats");
	json_object *repeats = new_array();

	for (size_t i = 0; i < tracer->nr_findings; i++) {
		const struct reported *finding = &tracer->findings[i];
		__u64 more;

		if (!bpf_map_lookup_elem(fd, &finding->key, &more) && more)
			set_int(append(repeats, json_object_get(finding->title)), "count",
				(int64_t)more + 1);
	}
	return repeats;
}

json_object *tracer_stop(struct tracer *tracer)
{
	struct shared *shared = tracer->engine.shared;
	json_object *summary, *losses = new_object();
	int64_t lost;

	/* Too late to see anything of such a module, but the trace should say that it came. */
	units_sync(tracer->units, module_changed, tracer);
	__atomic_store_n(&shared->phase, PHASE_STOPPED, __ATOMIC_SEQ_CST);
	while (ring_buffer__consume(tracer->ring) == -EAGAIN)
		;
	lose(tracer, LOSS_REFERENCES, watches_outgrown(tracer->watches));
	lost = count_losses(tracer, losses);

	summary = record_now(tracer, "summary");
	set(summary, "created", count_by_kind(shared->created));
	set(summary, "adopted", count_by_kind(shared->adopted));
	set(summary, "netdevs", watches_describe(tracer->watches, tracer->stacks));
	set_int(summary, "findings", (int64_t)tracer->nr_findings);
	set(summary, "repeats", list_repeats(tracer));
	set_int(summary, "lost", lost);
	set(summary, "losses", losses);
	set_bool(summary, "complete", !lost);
	return summary;
}
