// SPDX-License-Identifier: GPL-2.0
/* rdmalife explore */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "commands/attempts.h"
#include "commands/commands.h"
#include "util/diag.h"
#include "util/text.h"

/* A path is given up once so many runs have succeeded without it. One that is named gets more. */
#define MISSES 2
#define MISSES_OF_NAMED 10
#define REVIEW_PERIOD (10 * NS_PER_SECOND)
/* RCU and workers have freed most of what a run has left after this long. */
#define LINGER (2 * NS_PER_SECOND)
/* So many paths that have left something are taken again, to see whether that grows. */
#define MAX_SUSPECTS 16
#define REPEATS 2
/* That may go on for about this long, although the time for paths is up. */
#define TIME_FOR_REPEATS (60 * NS_PER_SECOND)
/* A path often leaves a peer to a time-out, and siw's are of ten seconds. That is no hang. */
#define STUCK_AFTER (25 * NS_PER_SECOND)

enum {
	OPTION_PATH = 512,
	OPTION_FIRST,
	OPTION_ONLY_FIRST,
	OPTION_HOLD,
	OPTION_KIND,
	OPTION_PART,
	OPTION_JOURNAL,
};

static bool is_pending(const struct exploration *exploration, const struct path *path)
{
	return path->is_chosen && !path->is_taken &&
	       path->misses < (exploration->choice.ids.count ? MISSES_OF_NAMED : MISSES);
}

static int rank_of(const struct exploration *exploration, const struct path *path)
{
	bool delays_are_due = exploration->failures_lead > 0;

	return path->is_foremost ? -1 : 2 * !path->is_first + (!path->what != delays_are_due);
}

/* Wants those of the best rank. Returns how many are pending in all. */
static size_t want_next(struct exploration *exploration)
{
	size_t pending = 0;
	int best = INT32_MAX;

	for_each(path, exploration->paths.all)
		if (is_pending(exploration, *path) && rank_of(exploration, *path) < best)
			best = rank_of(exploration, *path);
	for_each(path, exploration->paths.all) {
		pending += is_pending(exploration, *path);
		(*path)->is_wanted =
			is_pending(exploration, *path) && rank_of(exploration, *path) == best;
	}
	return pending;
}

/* Failures and delays get equal time, so that a sweep which is cut short has tried both. */
static void share_time(struct exploration *exploration, int64_t spent)
{
	for_each(path, exploration->paths.all) {
		if (!(*path)->is_wanted)
			continue;
		exploration->failures_lead += (*path)->what ? spent : -spent;
		return;
	}
}

static size_t count_taken(const struct exploration *exploration)
{
	size_t count = 0;

	for_each(path, exploration->paths.all)
		count += (*path)->is_taken;
	return count;
}

/* A path is done once nothing is left of its run. Returns how many are not. */
static size_t review(struct exploration *exploration, int64_t since)
{
	struct pool *pool = pool_new();
	struct times births = tracer_births_of_leftovers(exploration->run.tracer, pool, since);
	const struct attempt *last = &exploration->attempts.all[exploration->attempts.count - 1];
	size_t suspects = 0;

	for_each(one, exploration->attempts) {
		/* What the last has set going may not have shown yet. */
		bool has_left = one == last;

		if (!one->path || one->path->is_done)
			continue;
		for_each(birth, births)
			has_left |= *birth >= one->began && (one == last || *birth < one[1].began);
		suspects += has_left;
		if (!has_left)
			paths_note_done(&exploration->paths, one->path);
	}
	pool_free(pool);
	return suspects;
}

/*
 * A failure may have broken something until a peer's time-out, or for good. It may also have hung a
 * worker, which is reported in its time.
 */
static bool still_works(struct exploration *exploration)
{
	struct run *run = &exploration->run;
	int64_t now = now_ns();

	while (!exploration->is_stopped && now_ns() < now + STUCK_AFTER) {
		if (attempt(exploration, false))
			return true;
		exploration->is_stopped =
			exploration->is_stopped || run_until(run, now_ns() + NS_PER_SECOND);
	}
	while (!exploration->is_stopped && tracer_suspects_hang(run->tracer, now))
		exploration->is_stopped = run_until(run, now_ns() + NS_PER_SECOND) ||
					  tracer_kernel_is_unfit(run->tracer);
	return false;
}

/* Returns whether the command still works. */
static bool sweep(struct exploration *exploration, int64_t since, int64_t deadline)
{
	int64_t next_review = now_ns() + REVIEW_PERIOD;
	size_t pending;

	while ((pending = want_next(exploration)) && now_ns() < deadline) {
		int64_t began = now_ns();
		bool succeeded, took_one;

		progress("%zu paths taken, %zu to go", count_taken(exploration), pending);
		succeeded = attempt(exploration, true);
		took_one = exploration->paths.taken;
		share_time(exploration, now_ns() - began);
		if (exploration->is_stopped ||
		    (!succeeded && !took_one && !still_works(exploration)))
			return false;
		for_each(path, exploration->paths.all)
			(*path)->misses += succeeded && !took_one && (*path)->is_wanted;
		if (now_ns() > next_review) {
			review(exploration, since);
			next_review = now_ns() + REVIEW_PERIOD;
		}
	}
	return still_works(exploration);
}

/* The plain run at the end of a sweep may offer a race that no other has. */
static bool sweep_all(struct exploration *exploration, int64_t since, int64_t deadline)
{
	while (sweep(exploration, since, deadline))
		if (!want_next(exploration) || now_ns() >= deadline)
			return true;
	return false;
}

/* Those for which there is no time stay to be done. */
static void choose_suspects(struct exploration *exploration, int64_t deadline)
{
	int64_t time = MAX(deadline - now_ns(), TIME_FOR_REPEATS);
	size_t count = 0;

	for_each(one, exploration->attempts) {
		if (!one->path || one->path->is_done || one->path->is_suspect)
			continue;
		if (count && (count == MAX_SUSPECTS || REPEATS * one->length > time))
			continue;
		one->path->is_suspect = true;
		time -= REPEATS * one->length;
		count++;
	}
}

/*
 * What a path leaves on a list shows as a leak only by growing, so it is taken in two more rounds.
 * Each of those ends with a plain run, which shows the same of what the command leaves by itself.
 */
static bool repeat_suspects(struct exploration *exploration, int64_t deadline)
{
	size_t known = exploration->paths.all.count;

	choose_suspects(exploration, deadline);
	for (int round = 0; round < REPEATS; round++) {
		tracer_end_round(exploration->run.tracer);
		for (size_t i = 0; i < known && !exploration->is_stopped; i++) {
			if (!exploration->paths.all.all[i]->is_suspect)
				continue;
			progress("taking the paths again that have left something");
			for_each(path, exploration->paths.all)
				(*path)->is_wanted = path == &exploration->paths.all.all[i];
			attempt(exploration, true);
		}
		if (!still_works(exploration) || run_settle(&exploration->run))
			return false;
	}
	return true;
}

static bool look_for_leaks(struct exploration *exploration, int64_t since, int64_t deadline)
{
	struct run *run = &exploration->run;

	if (run_settle(run) || (review(exploration, since) && run_until(run, now_ns() + LINGER)))
		return false;
	if ((review(exploration, since) || exploration->leaves_something) &&
	    !repeat_suspects(exploration, deadline))
		return false;
	run_look_for_leaks(run, since);
	for_each(path, exploration->paths.all)
		if ((*path)->is_suspect)
			paths_note_done(&exploration->paths, *path);
	return true;
}

/* The last path. But if the command has only stopped working, a delay is less likely to blame. */
static struct path *likely_cause(const struct exploration *exploration)
{
	struct path *last = NULL, *failure = NULL;

	for_each(one, exploration->attempts) {
		last = one->path ?: last;
		if (one->path && one->path->what)
			failure = one->path;
		else if (one->succeeded)
			failure = NULL;
	}
	return failure && !exploration->is_stopped ? failure : last;
}

/* The cause would end each later exploration in the same way, so it counts as done. */
static void give_up(struct exploration *exploration, int64_t since)
{
	struct run *run = &exploration->run;
	struct path *cause = likely_cause(exploration);

	review(exploration, since);
	if (!exploration->is_stopped) {
		note("the command no longer succeeds as it is, so not all leaks can be judged, and the rest takes a new guest");
		if (cause)
			note("the likely cause is the path %08x, a %s in %s()", cause->id,
			     cause->kind, frame_at(cause->stack, 0)->function);
		tracer_lose(run->tracer, LOSS_HOLDERS, 1);
		tracer_report_leaks(run->tracer, since, (struct leak_counts){});
	}
	if (cause && (!exploration->is_stopped ||
		      (!exploration->has_blamed &&
		       (tracer_kernel_is_unfit(run->tracer) || child_running(&run->child)))))
		paths_note_done(&exploration->paths, cause);
}

static void count_paths(struct exploration *exploration, bool has_begun)
{
	struct run *run = &exploration->run;
	struct path_counts *counts = run->paths =
		pool_make(run->arguments.pool, struct path_counts);

	for_each(entry, exploration->paths.all) {
		const struct path *path = *entry;

		counts->taken += path->is_taken && path->is_done;
		counts->left += is_pending(exploration, path) || (path->is_taken && !path->is_done);
		counts->unrepeated +=
			path->is_chosen && !path->is_taken && !is_pending(exploration, path);
	}
	for_each(reason, exploration->paths.missed)
		note("not all paths could be offered: %s", *reason);
	if (has_begun && counts->taken < (int64_t)exploration->choice.ids.count && !counts->left) {
		note("the command did not come to a path that --path names; the modules must be the same build");
		has_begun = false;
	}
	tracer_lose(run->tracer, LOSS_PATHS,
		    counts->left + exploration->paths.missed.count + !has_begun);
}

/* A race is offered only by a run in which it was close, so one that is named may take several. */
static void wait_for_named(struct exploration *exploration)
{
	for (int runs = 0;
	     runs < MISSES_OF_NAMED && want_next(exploration) < exploration->choice.ids.count &&
	     attempt(exploration, false);
	     runs++)
		;
}

static void explore(struct run *run, int64_t deadline)
{
	struct exploration *exploration = (struct exploration *)run;
	bool has_begun = attempt_plainly_first(exploration, deadline);
	int64_t since;

	if (has_begun && !run_settle(run)) {
		exploration->leaves_something =
			tracer_learn_lingering(run->tracer, exploration->attempts.all[1].began);
		tracer_begin_leaks(run->tracer);
		since = now_ns();
		wait_for_named(exploration);
		if (!sweep_all(exploration, since, deadline) ||
		    !look_for_leaks(exploration, since, deadline))
			give_up(exploration, since);
		/* That it fails on a path is expected. */
		run->child.status = 0;
	}
	count_paths(exploration, has_begun);
}

static void add_words(struct pool *pool, struct texts *words, char *text)
{
	const char *word;

	while ((word = strsep(&text, ",")))
		texts_add_once(pool, words, word);
}

static void parse_part(struct choice *choice, const char *text)
{
	char *end;
	unsigned long part = strtoul(text, &end, 10),
		      parts = *end == '/' ? strtoul(end + 1, &end, 10) : 0;

	if (*end || !part || part > parts || parts > UINT16_MAX)
		exit(fail(STATUS_USAGE, "--part takes a number and a count, such as 1/4, not '%s'",
			  text));
	choice->part = part - 1;
	choice->parts = parts;
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
	struct exploration *exploration = state->input;
	struct trace_arguments *arguments = &exploration->run.arguments;
	struct choice *choice = &exploration->choice;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = arguments;
		break;
	case OPTION_PATH:
		if (strlen(arg) != 8 || arg[strspn(arg, "0123456789abcdef")])
			exit(fail(
				STATUS_USAGE,
				"--path takes the eight hexadecimal digits that a finding gives, not '%s'",
				arg));
		texts_add_once(arguments->pool, &choice->ids, arg);
		break;
	case OPTION_FIRST:
		add_words(arguments->pool, &choice->first, arg);
		break;
	case OPTION_HOLD:
		add_words(arguments->pool, &choice->holds, arg);
		break;
	case OPTION_ONLY_FIRST:
		choice->only_first = true;
		break;
	case OPTION_KIND:
		if (!is_listed("failure delay", arg))
			exit(fail(STATUS_USAGE, "--only takes failure or delay, not '%s'", arg));
		choice->kind = arg;
		break;
	case OPTION_PART:
		parse_part(choice, arg);
		break;
	case OPTION_JOURNAL:
		choice->journal = arg;
		break;
	case ARGP_KEY_END:
		if (!arguments->command)
			exit(fail(STATUS_USAGE,
				  "explore needs a command: rdmalife explore -- COMMAND"));
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp_option options[] = {
	{ "path", OPTION_PATH, "ID", 0,
	  "Take only this path, which a finding names; may be repeated", 0 },
	{ "first", OPTION_FIRST, "FUNCTIONS", 0,
	  "Take the paths through these functions first; with commas", 0 },
	{ "only-first", OPTION_ONLY_FIRST, NULL, 0, "Take no others", 0 },
	{ "hold", OPTION_HOLD, "PLACES", 0,
	  "In those functions, also hold a task at these accesses, each FUNCTION+OFFSET; with commas",
	  0 },
	{ "only", OPTION_KIND, "KIND", 0, "Take only paths of one kind: failure or delay", 0 },
	{ "part", OPTION_PART, "N/COUNT", 0,
	  "Take only a share of the paths, as other guests take the rest", 0 },
	{ "journal", OPTION_JOURNAL, "FILE", 0,
	  "Note in FILE which paths are done, and leave out those that it has", 0 },
	{}
};

static const struct argp argp = {
	.options = options,
	.parser = parse,
	.args_doc = "-- COMMAND...",
	.doc = "Run COMMAND again and again on the checked modules, in a throwaway guest. Each run makes one call fail, or holds one task in a race, and is traced with --heap and --leaks. --duration limits the time.",
	.children = (const struct argp_child[]){ { .argp = &trace_options }, {} },
};

int command_explore(int argc, char **argv)
{
	struct exploration exploration = { .run = { .work = explore, .annotate = blame_attempt } };
	struct trace_arguments *arguments = &exploration.run.arguments;
	int status;

	arguments->tracer.engine.stuck_after = STUCK_AFTER;
	argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &exploration);
	arguments->tracer.heap = true;
	status = paths_open(&exploration.paths, arguments->pool, &exploration.choice) ?:
			 run_trace(&exploration.run);
	paths_close(&exploration.paths);
	trace_arguments_free(arguments);
	return status;
}
