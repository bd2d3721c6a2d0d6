// SPDX-License-Identifier: GPL-2.0
#include "findings/suppress.h"
#include "util/diag.h"

#include "unit.h"

static void the_sample_opens_whole(void **state)
{
	FILE *file = must(fopen("tests/samples/suppress-1.txt", "r"));
	json_object *patterns = new_array();

	assert_int_equal(suppressions_read(patterns, file, "sample"), 0);
	assert_int_equal(length_of(patterns), 3);
	assert_true(
		is_suppressed(patterns, "use-after-free:cm_id:rdma_set_ack_timeout:stale_call"));
	assert_true(is_suppressed(patterns, "leak:qp:make_qp:my_module"));
	assert_true(is_suppressed(patterns, "stuck-teardown:ib_device:cma_remove_one:nvmet_rdma"));
	assert_false(is_suppressed(patterns, "leak:qp:make_qp:my_module2"));
	assert_false(is_suppressed(patterns, "use-after-free:cm_id:rdma_listen:stale_call"));
	json_object_put(patterns);
	fclose(file);
}

static void a_key_with_an_odd_command_matches_itself(void **state)
{
	json_object *patterns = new_array();
	json_object *finding = json_tokener_parse(
		"{'rule':'leak','at':{'function':'f.isra.0'},'object':{'kind':'cq','owner':{'comm':'a:b #[*'}}}");
	FILE *file;

	set_finding_key(finding);
	assert_string_equal(get_text(finding, "key"), "leak:cq:f:a?b????");
	file = must(
		fmemopen((char *)get_text(finding, "key"), strlen(get_text(finding, "key")), "r"));
	assert_int_equal(suppressions_read(patterns, file, "key"), 0);
	assert_true(is_suppressed(patterns, get_text(finding, "key")));
	fclose(file);
	json_object_put(finding);
	json_object_put(patterns);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_sample_opens_whole),
		cmocka_unit_test(a_key_with_an_odd_command_matches_itself),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
