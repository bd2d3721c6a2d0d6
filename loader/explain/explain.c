// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "explain/classify.h"
#include "explain/explain.h"
#include "explain/scan.h"
#include "util/diag.h"
#include "util/hash.h"

struct distinct {
	uint64_t hash, position;
	struct explanation answer;
};

struct collection {
	struct pool *pool;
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
static bool add_answer(struct collection *collection, struct explanation answer, uint64_t position)
{
	uint64_t hash = hash_answer(answer);
	struct distinct *room;

	for_each(distinct, *collection) {
		if (distinct->hash == hash) {
			distinct->answer.count++;
			return false;
		}
	}
	room = find_room(collection, answer.in_scope);
	if (room)
		*room = (struct distinct){ hash, position << 16 | collection->count, answer };
	return room;
}

static void collect(void *context, const struct log_report *report)
{
	struct collection *collection = context;
	void *mark = pool_mark(collection->pool);

	if (!add_answer(collection, classify(collection->pool, report), report->position))
		pool_release(collection->pool, mark);
}

static int earliest_first(const void *a, const void *b)
{
	uint64_t left = ((const struct distinct *)a)->position,
		 right = ((const struct distinct *)b)->position;

	return (left > right) - (left < right);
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
	struct scanner *scanner = scanner_new(collect, collection);
	int result, status = 0;

	collection->pool = pool;
	result = paste_read(file, as_text, scanner_take, scanner);
	scanner_finish(scanner);
	qsort(collection->all, collection->count, sizeof(*collection->all), earliest_first);
	for_each(distinct, *collection)
		*list_add(pool, answers) = distinct->answer;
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
