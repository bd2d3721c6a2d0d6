// SPDX-License-Identifier: GPL-2.0
#include "unit.h"
#include "util/escape.h"

static void ordinary_text_is_unchanged(void **state)
{
	assert_result(escape_for_terminal("kworker/u8:2 größe 节点"), "kworker/u8:2 größe 节点");
}

static void controls_cannot_reach_a_terminal(void **state)
{
	assert_result(escape_for_terminal("\033[2J\r\n\177"), "\\x1b[2J\\x0d\\x0a\\x7f");
	/* CSI as a C1 control, and the right-to-left override. */
	assert_result(escape_for_terminal("\302\233\342\200\256"), "\\xc2\\x9b\\xe2\\x80\\xae");
}

static void a_name_cannot_pass_for_a_report(void **state)
{
	assert_result(escape_for_terminal("BUG: INFO: ok:"), "BUG\\x3a INFO\\x3a ok:");
}

static void json_gets_only_valid_utf8(void **state)
{
	assert_result(escape_for_json("a\377\n\303"), "a\\xff\n\\xc3");
	assert_result(escape_for_json("\355\240\200\300\200"), "\\xed\\xa0\\x80\\xc0\\x80");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ordinary_text_is_unchanged),
		cmocka_unit_test(controls_cannot_reach_a_terminal),
		cmocka_unit_test(a_name_cannot_pass_for_a_report),
		cmocka_unit_test(json_gets_only_valid_utf8),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
