/* SPDX-License-Identifier: GPL-2.0 */
/* cmocka, with the headers that it needs before it. */
#ifndef RDMALIFE_UNIT_H
#define RDMALIFE_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* For a string that the test owns. */
#define assert_result(expression, expected)            \
	do {                                           \
		char *result = (expression);           \
                                                       \
		assert_string_equal(result, expected); \
		free(result);                          \
	} while (0)

#endif
