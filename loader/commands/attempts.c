// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <string.h>

#include "commands/attempts.h"
#include "util/diag.h"
#include "util/text.h"

#define GLANCE (25 * NS_PER_MS)
/* What workers still do after the command belongs to its run, for up to this long. */
#define AFTERMATH NS_PER_SECOND
/* The runtime's longest hold, and some more. */
#define HOLD (4 * NS_PER_SECOND)
#define PLAIN_SIGNS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+-=:,@"

struct watch_on_rest {
	long long activity;
	int64_t since, longest;
};

/* Traces for a moment, and returns for how long the modules have done nothing. */
static int64_t glance(struct exploration *exploration, struct watch_on_rest *rest)
{
	long long activity;

	if (run_until(&exploration->run, now_ns() + GLANCE) ||
	    tracer_kernel_is_unfit(exploration->run.tracer))
		exploration->is_stopped = true;
	paths_read(&exploration->paths);
	activity = paths_activity();
	if (activity != rest->activity || !rest->since)
		*rest = (struct watch_on_rest){ activity, now_ns(), rest->longest };
	if (now_ns() - rest->since > rest->longest)
		rest->longest = now_ns() - rest->since;
	return now_ns() - rest->since;
}

/* After a failure, one end of a connection may wait for ever for the other. */
static bool is_overdue(const struct exploration *exploration, int64_t began, int64_t rested)
{
	const struct path *taken = exploration->paths.taken;
	int64_t length = now_ns() - began, usual = exploration->usual_length;

	if (!taken)
		return length > 4 * usual + 5 * NS_PER_SECOND;
	return length > 2 * usual + (taken->what ? NS_PER_SECOND : HOLD) ||
	       rested > 2 * exploration->usual_rest + 200 * NS_PER_MS;
}

/* A task that cannot be killed is the tracer's to report, which takes its time. */
static void wait_for_verdict(struct exploration *exploration)
{
	struct run *run = &exploration->run;
	int64_t deadline = now_ns() + 3 * run->arguments.tracer.engine.stuck_after;
	struct watch_on_rest rest = {};

	while (child_running(&run->child) && !exploration->is_stopped) {
		progress("waiting for a task that cannot be killed");
		glance(exploration, &rest);
		exploration->is_stopped |= now_ns() > deadline;
	}
}

/* "deadline" is 0 once the usual length of a run is known. Returns the longest rest in this one. */
static int64_t run_command(struct exploration *exploration, enum child_flags flags,
			   int64_t deadline)
{
	struct run *run = &exploration->run;
	struct watch_on_rest rest = {};
	int64_t began = now_ns(), rested = 0, longest;
	struct attempt *ended;

	*list_add(run->arguments.pool, &exploration->attempts) =
		(struct attempt){ .began = began, .time = tracer_time(run->tracer) };
	exploration->has_blamed = false;
	child_start(&run->child, run->arguments.command, flags | CHILD_APART);
	run->waiting_for_child = true;
	while (child_running(&run->child) && !exploration->is_stopped &&
	       !(deadline ? now_ns() > deadline : is_overdue(exploration, began, rested)))
		rested = glance(exploration, &rest);
	if (child_running(&run->child))
		child_signal(&run->child, SIGKILL);
	wait_for_verdict(exploration);
	run->waiting_for_child = false;
	longest = rest.longest;

	deadline = now_ns() + AFTERMATH;
	rest = (struct watch_on_rest){};
	while (!exploration->is_stopped && glance(exploration, &rest) < 2 * GLANCE &&
	       (now_ns() < deadline || rest.activity < 0))
		;
	paths_end_run(&exploration->paths);
	ended = &exploration->attempts.all[exploration->attempts.count - 1];
	ended->path = exploration->paths.taken;
	ended->length = now_ns() - began;
	ended->succeeded = !run->child.status;
	return longest;
}

bool attempt_plainly_first(struct exploration *exploration, int64_t deadline)
{
	struct run *run = &exploration->run;
	int64_t began = now_ns();

	progress("running the command as it is");
	run_command(exploration, output_is_json(run->output) ? CHILD_TO_STDERR : 0, deadline);
	if (run->child.status || exploration->is_stopped)
		return false;
	paths_begin_run(&exploration->paths, false);
	exploration->usual_length = now_ns() - began;
	began = now_ns();
	exploration->usual_rest = run_command(exploration, CHILD_SILENT, 0);
	exploration->usual_length = now_ns() - began;
	if (run->child.status)
		note("the command succeeded once and then failed or took far longer; it must be one that can be repeated");
	return !run->child.status && !exploration->is_stopped;
}

bool attempt(struct exploration *exploration, bool takes_one)
{
	paths_begin_run(&exploration->paths, takes_one);
	run_command(exploration, CHILD_SILENT, 0);
	return !exploration->run.child.status && !exploration->is_stopped;
}

static const char *quoted(struct pool *pool, const char *word)
{
	const char *text = "'";

	if (*word && !word[strspn(word, PLAIN_SIGNS)])
		return word;
	for (; *word; word++)
		text = *word == '\'' ? pool_printf(pool, "%s'\\''", text) :
				       pool_printf(pool, "%s%c", text, *word);
	return pool_printf(pool, "%s'", text);
}

static size_t attempts_begun_by(const struct exploration *exploration, double time)
{
	size_t count = exploration->attempts.count;

	while (count && exploration->attempts.all[count - 1].time > time)
		count--;
	return count;
}

static struct path *path_at(struct exploration *exploration, double time, bool is_hang)
{
	size_t count = attempts_begun_by(exploration, time);
	struct path *path;

	path = !count				    ? NULL :
	       count == exploration->attempts.count ? exploration->paths.taken :
						      exploration->attempts.all[count - 1].path;
	/* The teardown of what a killed run has left may be the first thing that the next one does.
	 */
	return !path && count > 1 && is_hang ? exploration->attempts.all[count - 2].path : path;
}

static void blame_path(struct exploration *exploration, struct finding *finding, struct path *path)
{
	struct pool *pool = exploration->run.arguments.pool;
	struct injection injected = { .kind = path->kind,
				      .path = pool_printf(pool, "%08x", path->id),
				      .function = path->what,
				      .stack = path->stack };

	injected.replay = pool_printf(pool, "rdmalife explore --path %s --", injected.path);
	for (char **word = exploration->run.arguments.command; *word; word++)
		injected.replay = pool_printf(pool, "%s %s", injected.replay, quoted(pool, *word));
	paths_note_done(&exploration->paths, path);
	exploration->has_blamed = true;
	if (!finding->injected) {
		finding->injected = pool_make(pool, struct injection);
		*finding->injected = injected;
	}
	for_each(other, finding->injected->others)
		if (text_is(other->path, injected.path))
			return;
	if (!text_is(finding->injected->path, injected.path))
		*list_add(pool, &finding->injected->others) = injected;
}

/* One birth in a plain run proves nothing, as the path before it may have set a worker going. */
static bool leaks_in_plain_runs(struct exploration *exploration, const struct finding *finding)
{
	size_t first = 0;

	for_each(birth, finding->births) {
		size_t number = attempts_begun_by(exploration, *birth);

		if (path_at(exploration, *birth, false))
			continue;
		if (first && number != first)
			return true;
		first = number;
	}
	return false;
}

void blame_attempt(struct run *run, struct finding *finding)
{
	struct exploration *exploration = (struct exploration *)run;
	struct path *path;

	paths_read(&exploration->paths);
	path = path_at(exploration, finding_began(finding),
		       text_is(finding->rule, "stuck-teardown"));
	if (!path || leaks_in_plain_runs(exploration, finding))
		return;
	blame_path(exploration, finding, path);
	for_each(birth, finding->births) {
		path = path_at(exploration, *birth, false);
		if (path)
			blame_path(exploration, finding, path);
	}
	finding_note_builds(run->arguments.pool, finding);
	finding_add_lines(run->arguments.pool, finding, run->arguments.tracer.debug);
}
