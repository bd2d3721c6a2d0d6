// SPDX-License-Identifier: GPL-2.0
#include "symbols/frames.h"
#include "unit.h"

static void a_frame_has_its_parts(void **state)
{
	json_object *frames = frames_parse("[<0>] cma_check_port.isra.0+0x1a/0x90 [rdma_cm]\n");
	json_object *frame = item_at(frames, 0);

	assert_string_equal(get_text(frame, "function"), "cma_check_port.isra.0");
	assert_string_equal(get_text(frame, "module"), "rdma_cm");
	assert_int_equal(get_int(frame, "offset"), 0x1a);
	assert_int_equal(get_int(frame, "size"), 0x90);
	assert_ptr_equal(frames_find(frames, "cma_check_port"), frame);
	assert_null(frames_find(frames, "cma_check"));
	json_object_put(frames);
}

static void the_tracers_own_frames_are_dropped(void **state)
{
	json_object *frames = frames_parse("bpf_prog_0123_enter+0x10/0x20\n"
					   "bpf_trampoline_1+0x10/0x20\n"
					   "inner+0x9/0x40\n"
					   "outer+0x80/0x100\n"
					   "bpf_trampoline_2+0x10/0x20\n"
					   "outer+0x5/0x100\n"
					   "caller+0x30/0x40\n");

	assert_int_equal(length_of(frames), 3);
	assert_string_equal(get_text(item_at(frames, 0), "function"), "inner");
	assert_int_equal(get_int(item_at(frames, 1), "offset"), 0x80);
	assert_string_equal(get_text(item_at(frames, 2), "function"), "caller");
	json_object_put(frames);
}

/* As after a jump to the trampoline, where the function is put first, and with no names for BPF. */
static void so_are_those_behind_the_probed_function(void **state)
{
	json_object *frames =
		frames_parse("probed+0x5/0x40\n0xffffffffc0001010\n0xffffffffc0002010\n"
			     "caller+0x30/0x40\n0xffffffffc0003010\n");

	assert_int_equal(length_of(frames), 3);
	assert_string_equal(get_text(item_at(frames, 1), "function"), "caller");
	json_object_put(frames);
}

static void recursion_is_kept(void **state)
{
	json_object *frames = frames_parse("rdma_listen+0x5/0x100\nrdma_listen+0x5/0x100\n");

	assert_int_equal(length_of(frames), 2);
	json_object_put(frames);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_frame_has_its_parts),
		cmocka_unit_test(the_tracers_own_frames_are_dropped),
		cmocka_unit_test(so_are_those_behind_the_probed_function),
		cmocka_unit_test(recursion_is_kept),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
