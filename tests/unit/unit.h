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

#include "util/pool.h"

/* For a string that the test owns. */
#define assert_result(expression, expected)            \
	do {                                           \
		char *result = (expression);           \
                                                       \
		assert_string_equal(result, expected); \
		free(result);                          \
	} while (0)

/* A pool for each test, as its state. */
static inline int make_pool(void **state)
{
	*state = pool_new();
	return 0;
}

static inline int free_pool(void **state)
{
	pool_free(*state);
	return 0;
}

#define test_with_pool(test) cmocka_unit_test_setup_teardown(test, make_pool, free_pool)

#endif
