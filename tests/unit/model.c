// SPDX-License-Identifier: GPL-2.0
/* The model's JSON form, both ways. */
#include <stdio.h>

#include "model/json.h"
#include "util/diag.h"

#include "unit.h"

/* Whether "new" has all that "old" says. A null or an empty list in "old" may be missing. */
static bool covers(json_object *new, json_object *old)
{
	if (json_object_is_type(old, json_type_array)) {
		if (!json_object_is_type(new, json_type_array))
			return !new && !json_object_array_length(old);
		for (size_t i = 0; i < json_object_array_length(old); i++)
			if (!covers(json_object_array_get_idx(new, i),
				    json_object_array_get_idx(old, i)))
				return false;
		return json_object_array_length(new) == json_object_array_length(old);
	}
	if (!json_object_is_type(old, json_type_object))
		return json_object_equal(new, old);
	json_object_object_foreach(old, key, value)
		if (!covers(json_object_object_get(new, key), value))
			return false;
	return true;
}

static void round_trip(struct pool *pool, const char *line)
{
	json_object *old = json_tokener_parse(line), *new;
	struct item item;

	assert_true(item_decode(pool, old, &item));
	new = item_encode(item);
	if (!covers(new, old))
		fail_msg("%s\ncame back as\n%s", line, json_object_to_json_string(new));
	json_object_put(new);
	json_object_put(old);
}

static void every_field_of_the_released_samples_is_kept(void **state)
{
	static const char *const paths[] = { "tests/samples/trace-schema-1.json",
					     "tests/samples/all-types-schema-1.json" };
	size_t size = 0, lines = 0;
	char *line = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		FILE *file = must(fopen(paths[i], "r"));

		for (; getline(&line, &size, file) > 0; lines++)
			round_trip(*state, line);
		fclose(file);
	}
	free(line);
	assert_true(lines > 20);
}

static void a_field_of_the_wrong_type_is_empty(void **state)
{
	struct item item;

	assert_true(item_from_json(
		*state,
		"{'type':'finding','rule':7,'stacks':[],'history':{},'object':{'owner':'x'}}",
		&item));
	assert_null(item.finding->rule);
	assert_int_equal(item.finding->history.count + item.finding->stacks.access.count, 0);
	assert_null(item.finding->object.owner.module);
	assert_false(item_from_json(*state, "{'type':7}", &item));
	assert_false(item_from_json(*state, "[]", &item));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		test_with_pool(every_field_of_the_released_samples_is_kept),
		test_with_pool(a_field_of_the_wrong_type_is_empty),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
