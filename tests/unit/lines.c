// SPDX-License-Identifier: GPL-2.0
#include "unit.h"
#include "util/lines.h"

/* Joins the lines with '|', or with '+' after one that was cut. */
static char *read_all(const char *input, size_t size, size_t limit)
{
	FILE *in = fmemopen((void *)input, size, "r"), *out;
	struct lines *lines = lines_new(in, limit);
	struct line line;
	char *joined;

	out = open_memstream(&joined, &size);
	while (lines_next(lines, &line) > 0)
		fprintf(out, "%s%c", line.text, line.cut ? '+' : '|');
	lines_free(lines);
	fclose(in);
	fclose(out);
	return joined;
}

#define READ(input, limit) read_all(input, sizeof(input) - 1, limit)

static void any_line_ending_will_do(void **state)
{
	assert_result(READ("a\nb\r\nc\r\n\nd", 80), "a|b|c||d|");
}

static void encodings_are_recognised(void **state)
{
	assert_result(READ("\357\273\277a\n", 80), "a|");
	assert_result(READ("\377\376a\0\344\0\r\0\n\0b\0", 80), "aä|b|");
	assert_result(READ("\0a\0b\0\n", 80), "ab|");
}

static void a_long_line_comes_in_parts(void **state)
{
	assert_result(READ("abcd\nabcde\n", 4), "abcd|abcd+e|");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_line_ending_will_do),
		cmocka_unit_test(encodings_are_recognised),
		cmocka_unit_test(a_long_line_comes_in_parts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
