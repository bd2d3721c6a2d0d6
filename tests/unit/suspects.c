// SPDX-License-Identifier: GPL-2.0
#include "inspect/suspects.h"
#include "util/diag.h"

#include "unit.h"

#define FRAME(function, module) "{'function':'" function "','module':'" module "'}"
#define PLACE(holds, puts, frames) "{'holds':" #holds ",'puts':" #puts ",'stack':[" frames "]}"
#define LOOKUP FRAME("dev_get_by_index", "") ","

/* Returns "function*count" for each suspect. */
static char *ranking(const char *places_text, const char *named_text)
{
	json_object *places = json_tokener_parse(places_text),
		    *named = json_tokener_parse(named_text);
	json_object *suspects = rank_suspects(places, named), *suspect;
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	for_each_item(suspect, suspects)
		fprintf(out, "%s*%d ", get_text(asker_of(get(suspect, "stack")), "function"),
			(int)get_int(suspect, "count"));
	fclose(out);
	json_object_put(suspects);
	json_object_put(named);
	json_object_put(places);
	return text;
}

static void a_lookup_is_charged_to_its_caller(void **state)
{
	assert_result(ranking("[" PLACE(9, 0, LOOKUP FRAME("use", "m")) "," PLACE(
				      0, 9, FRAME("use.cold", "m")) "]",
			      "{}"),
		      "");
	assert_result(ranking("[" PLACE(9, 0, LOOKUP FRAME("use", "m")) "," PLACE(
				      0, 7, FRAME("use", "m")) "]",
			      "{}"),
		      "use*2 ");
}

static void holds_cancel_over_a_module_and_not_between_two(void **state)
{
	assert_result(ranking("[" PLACE(5, 0, FRAME("a", "m")) "," PLACE(
				      3, 0, FRAME("b", "m")) "," PLACE(0, 8, FRAME("c", "m")) "]",
			      "{}"),
		      "");
	assert_result(ranking("[" PLACE(1, 0, FRAME("a", "m")) "," PLACE(0, 1, FRAME("b", "n")) "]",
			      "{}"),
		      "a*1 ");
}

static void named_holders_are_no_suspects(void **state)
{
	assert_result(
		ranking("[" PLACE(3, 0, FRAME("add_modify_gid", "ib_core")) "]", "{'ib_core':3}"),
		"");
}

static void an_outsider_comes_before_the_core(void **state)
{
	assert_result(ranking("[" PLACE(4, 0, FRAME("a", "ib_core")) "," PLACE(900, 899,
									       FRAME("b", "m")) "]",
			      "{}"),
		      "b*1 a*4 ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_lookup_is_charged_to_its_caller),
		cmocka_unit_test(holds_cancel_over_a_module_and_not_between_two),
		cmocka_unit_test(named_holders_are_no_suspects),
		cmocka_unit_test(an_outsider_comes_before_the_core),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
