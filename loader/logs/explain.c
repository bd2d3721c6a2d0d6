// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "logs/classify.h"
#include "logs/explain.h"
#include "logs/paste.h"
#include "logs/scan.h"
#include "util/diag.h"
#include "util/hash.h"

struct distinct {
	uint64_t hash, position;
	int64_t count;
	json_object *answer;
};

struct collection {
	struct distinct all[MAX_EXPLANATIONS];
	size_t count, left_out;
};

/* Reports with the same answer are repeats. A netdev's count may move while it waits. */
static uint64_t hash_answer(json_object *answer)
{
	uint64_t hash = HASH_START;

	json_object_object_foreach(answer, key, value) {
		const char *text = json_object_get_string(value) ?: "";

		if (strcmp(key, "usage_count") != 0)
			hash = hash_bytes(hash, text, strlen(text) + 1);
	}
	return hash;
}

/* Once it is full, a report about RDMA takes the place of one that is not. */
static struct distinct *find_room(struct collection *collection, const json_object *answer)
{
	if (collection->count < MAX_EXPLANATIONS)
		return &collection->all[collection->count++];
	collection->left_out++;
	for (size_t i = MAX_EXPLANATIONS; get_bool(answer, "in_scope") && i--;)
		if (!get_bool(collection->all[i].answer, "in_scope"))
			return &collection->all[i];
	return NULL;
}

static void collect(void *context, const struct log_report *report)
{
	struct collection *collection = context;
	json_object *answer = classify(report);
	uint64_t hash = hash_answer(answer);
	struct distinct *distinct;

	for (distinct = collection->all; distinct < collection->all + collection->count;
	     distinct++) {
		if (distinct->hash == hash) {
			distinct->count++;
			json_object_put(answer);
			return;
		}
	}
	distinct = find_room(collection, answer);
	json_object_put(distinct ? distinct->answer : answer);
	if (distinct)
		*distinct = (struct distinct){ hash, report->position << 16 | collection->count, 1,
					       answer };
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

int explain_log(FILE *file, const char *name, json_object *answers)
{
	struct collection *collection = must(calloc(1, sizeof(*collection)));
	struct scanner *scanner = scanner_new(collect, collection);
	int result = paste_read(file, scanner_take, scanner), status = 0;

	scanner_finish(scanner);
	qsort(collection->all, collection->count, sizeof(*collection->all), earliest_first);
	for (size_t i = 0; i < collection->count; i++)
		set_int(append(answers, collection->all[i].answer), "count",
			collection->all[i].count);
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
