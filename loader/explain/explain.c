// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "explain/aftermath.h"
#include "explain/classify.h"
#include "explain/explain.h"
#include "explain/scan.h"
#include "util/diag.h"
#include "util/hash.h"

struct distinct {
	uint64_t hash, position;
	struct explanation answer;
	/* Where it came last. */
	uint32_t host;
	uint64_t line;
};

struct collection {
	struct pool *pool;
	struct scanner *scanner;
	struct hosts *hosts;
	struct incidents *incidents;
	uint64_t lines;
	struct distinct all[MAX_EXPLANATIONS];
	size_t count, left_out;
};

/* Reports with the same answer are repeats. A netdev's count may move while it waits. */
static uint64_t hash_answer(struct explanation answer)
{
	uint64_t hash;
	char *text;

	answer.usage_count.known = false;
	text = item_to_json((struct item){ ITEM_EXPLANATION, .explanation = &answer });
	hash = hash_bytes(HASH_START, text, strlen(text));
	free(text);
	return hash;
}

/* Once it is full, a report about RDMA takes the place of one that is not. */
static struct distinct *find_room(struct collection *collection, bool in_scope)
{
	if (collection->count < MAX_EXPLANATIONS)
		return &collection->all[collection->count++];
	collection->left_out++;
	for (size_t i = MAX_EXPLANATIONS; in_scope && i--;)
		if (!collection->all[i].answer.in_scope)
			return &collection->all[i];
	return NULL;
}

/* Returns whether the answer is kept. */
static bool add_answer(struct collection *collection, struct explanation answer,
		       const struct log_report *report)
{
	uint64_t hash = hash_answer(answer);
	struct distinct *room;

	for_each(distinct, *collection) {
		if (distinct->hash == hash) {
			distinct->answer.count++;
			distinct->host = report->host;
			distinct->line = report->position;
			return false;
		}
	}
	room = find_room(collection, answer.in_scope);
	if (room)
		*room = (struct distinct){ hash, report->position << 16 | collection->count, answer,
					   report->host, report->position };
	return room;
}

/* Returns whether the answer gives the incident as the cause. */
static bool answer_report(struct collection *collection, const struct log_report *report,
			  const struct incident *incident)
{
	void *mark = pool_mark(collection->pool);
	struct explanation answer = classify_in_log(
		collection->pool, report,
		hosts_facts(collection->hosts, report->host, report->position), incident);

	answer.routine = report->is_incident && is_routine(topic_of(incident));
	if (!add_answer(collection, answer, report))
		pool_release(collection->pool, mark);
	return answer.cause && answer.evidence.count;
}

static void collect(void *context, const struct log_report *report)
{
	struct collection *collection = context;
	struct incident *incident = incident_above(collection->incidents, report);

	if (answer_report(collection, report, incident) && incident)
		incident->explained = true;
}

static void collect_incident(void *context, const struct incident *incident)
{
	struct log_report *report = must(calloc(1, sizeof(*report)));
	const struct driver_message *first = incident->quotes->message;

	report->kind = "message";
	report->is_incident = true;
	report->refused = first->topic == TOPIC_BUSY;
	report->host = incident->host;
	report->position = incident->quotes->line;
	copy_name(report->object, first->object ?: "", "");
	answer_report(context, report, incident);
	free(report);
}

static void take_line(void *context, const struct log_line *line)
{
	struct collection *collection = context;

	if (hosts_take(collection->hosts, line, ++collection->lines))
		incidents_end_boot(collection->incidents, line->host, collection->lines);
	incidents_take(collection->incidents, line, collection->lines);
	scanner_take(collection->scanner, line);
}

static int in_printed_order(const void *a, const void *b)
{
	const struct distinct *left = a, *right = b;

	if (left->answer.routine != right->answer.routine)
		return left->answer.routine - right->answer.routine;
	return (left->position > right->position) - (left->position < right->position);
}

static int why_none(int result, const char *name)
{
	if (result == PASTE_EMPTY)
		return fail(STATUS_USAGE,
			    "%s is empty; give it a kernel log, such as the output of dmesg", name);
	if (result == PASTE_BINARY)
		return fail(
			STATUS_USAGE,
			"%s is not text; unpack it first, or read a journal with 'journalctl -k'",
			name);
	return fail(
		STATUS_USAGE,
		"%s has no kernel report or stack; paste one from its first line, such as the one with BUG, to its last frame",
		name);
}

int explain_log(FILE *file, const char *name, text_fn as_text, struct pool *pool,
		struct explanations *answers)
{
	struct collection *collection = must(calloc(1, sizeof(*collection)));
	int result, status = 0;

	collection->pool = pool;
	collection->scanner = scanner_new(collect, collection);
	collection->hosts = hosts_new();
	collection->incidents = incidents_new(collect_incident, collection);
	result = paste_read(file, as_text, take_line, collection);
	scanner_finish(collection->scanner);
	incidents_finish(collection->incidents);
	qsort(collection->all, collection->count, sizeof(*collection->all), in_printed_order);
	for_each(distinct, *collection) {
		apply_fate(pool, &distinct->answer,
			   hosts_fate(collection->hosts, distinct->host, distinct->line));
		*list_add(pool, answers) = distinct->answer;
	}
	hosts_free(collection->hosts);
	if (result < 0)
		status = fail(STATUS_USAGE, "cannot read %s: %s", name, strerror(-result));
	else if (!collection->count)
		status = why_none(result, name);
	else if (result == PASTE_BINARY)
		note("%s starts with much that is not text, so at most its start was read", name);
	if (collection->left_out)
		note("%s has over %d different reports; %zu were left out", name, MAX_EXPLANATIONS,
		     collection->left_out);
	free(collection);
	return status;
}
