// SPDX-License-Identifier: GPL-2.0
#include "model/finding.h"
#include "model/suppress.h"
#include "util/diag.h"

#include "unit.h"

static void the_sample_opens_whole(void **state)
{
	FILE *file = must(fopen("tests/samples/suppress-1.txt", "r"));
	struct texts patterns = {};

	assert_int_equal(suppressions_read(*state, &patterns, file, "sample"), 0);
	assert_int_equal(patterns.count, 3);
	assert_true(
		is_suppressed(patterns, "use-after-free:cm_id:rdma_set_ack_timeout:stale_call"));
	assert_true(is_suppressed(patterns, "leak:qp:make_qp:my_module"));
	assert_true(is_suppressed(patterns, "stuck-teardown:ib_device:cma_remove_one:nvmet_rdma"));
	assert_false(is_suppressed(patterns, "leak:qp:make_qp:my_module2"));
	assert_false(is_suppressed(patterns, "use-after-free:cm_id:rdma_listen:stale_call"));
	fclose(file);
}

static void a_key_with_an_odd_command_matches_itself(void **state)
{
	struct finding finding = { .rule = "leak",
				   .at.function = "f.isra.0",
				   .object = { .kind = "cq", .owner.comm = "a:b #[*\xff" } };
	const char *key = finding_key(*state, &finding);
	FILE *file = must(fmemopen((char *)key, strlen(key), "r"));
	struct texts patterns = {};

	assert_string_equal(key, "leak:cq:f:a?b?????xff");
	assert_int_equal(suppressions_read(*state, &patterns, file, "key"), 0);
	assert_true(is_suppressed(patterns, key));
	fclose(file);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		test_with_pool(the_sample_opens_whole),
		test_with_pool(a_key_with_an_odd_command_matches_itself),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
