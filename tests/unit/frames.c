// SPDX-License-Identifier: GPL-2.0
#include "symbols/frames.h"
#include "unit.h"

static void a_frame_has_its_parts(void **state)
{
	struct stack frames =
		frames_parse(*state, "[<0>] cma_check_port.isra.0+0x1a/0x90 [rdma_cm]\n");
	const struct frame *frame = frame_at(frames, 0);

	assert_string_equal(frame->function, "cma_check_port.isra.0");
	assert_string_equal(frame->module, "rdma_cm");
	assert_int_equal(frame->offset, 0x1a);
	assert_int_equal(frame->size, 0x90);
	assert_ptr_equal(frames_find(frames, "cma_check_port"), frame);
	assert_null(frames_find(frames, "cma_check"));
}

static void the_tracers_own_frames_are_dropped(void **state)
{
	struct stack frames = frames_parse(*state, "bpf_prog_0123_enter+0x10/0x20\n"
						   "bpf_trampoline_1+0x10/0x20\n"
						   "inner+0x9/0x40\n"
						   "outer+0x80/0x100\n"
						   "bpf_trampoline_2+0x10/0x20\n"
						   "outer+0x5/0x100\n"
						   "caller+0x30/0x40\n");

	assert_int_equal(frames.count, 3);
	assert_string_equal(frame_at(frames, 0)->function, "inner");
	assert_int_equal(frame_at(frames, 1)->offset, 0x80);
	assert_string_equal(frame_at(frames, 2)->function, "caller");
}

/* As after a jump to the trampoline, where the function is put first, and with no names for BPF. */
static void so_are_those_behind_the_probed_function(void **state)
{
	struct stack frames =
		frames_parse(*state, "probed+0x5/0x40\n0xffffffffc0001010\n0xffffffffc0002010\n"
				     "caller+0x30/0x40\n0xffffffffc0003010\n");

	assert_int_equal(frames.count, 3);
	assert_string_equal(frame_at(frames, 1)->function, "caller");
}

static void recursion_is_kept(void **state)
{
	struct stack frames =
		frames_parse(*state, "rdma_listen+0x5/0x100\nrdma_listen+0x5/0x100\n");

	assert_int_equal(frames.count, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		test_with_pool(a_frame_has_its_parts),
		test_with_pool(the_tracers_own_frames_are_dropped),
		test_with_pool(so_are_those_behind_the_probed_function),
		test_with_pool(recursion_is_kept),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
