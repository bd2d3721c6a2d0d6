// SPDX-License-Identifier: GPL-2.0
#include "model/rules.h"
#include "model/names.h"
#include "lifetime.h"
#include "unit.h"

static void every_rule_has_a_next_step(void **state)
{
	for (int rule = 0; rule < NR_RULES; rule++)
		assert_true(rule_named(rule_name(rule))->next &&
			    rule_named(rule_name(rule)) != rule_named(""));
}

static void every_loss_is_explained(void **state)
{
	for (int loss = 0; loss < NR_LOSSES; loss++)
		assert_string_not_equal(advice_for_loss(loss_name(loss)), advice_for_loss(""));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_rule_has_a_next_step),
		cmocka_unit_test(every_loss_is_explained),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
