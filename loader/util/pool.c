// SPDX-License-Identifier: GPL-2.0
#include <obstack.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/diag.h"
#include "util/pool.h"

struct pool {
	struct obstack stack;
};

static void *obstack_chunk_alloc(size_t size)
{
	return must(malloc(size));
}

#define obstack_chunk_free free

struct pool *pool_new(void)
{
	struct pool *pool = must(malloc(sizeof(*pool)));

	obstack_init(&pool->stack);
	return pool;
}

void pool_free(struct pool *pool)
{
	if (pool)
		obstack_free(&pool->stack, NULL);
	free(pool);
}

void *pool_mark(struct pool *pool)
{
	return pool_alloc(pool, 1);
}

void pool_release(struct pool *pool, void *mark)
{
	obstack_free(&pool->stack, mark);
}

void *pool_alloc(struct pool *pool, size_t size)
{
	return memset(must(obstack_alloc(&pool->stack, size)), 0, size);
}

const char *pool_chars(struct pool *pool, const char *chars, size_t size)
{
	size_t length = strnlen(chars, size);

	return length ? obstack_copy0(&pool->stack, chars, length) : NULL;
}

const char *pool_text(struct pool *pool, const char *text)
{
	return text ? pool_chars(pool, text, strlen(text)) : NULL;
}

const char *pool_printf(struct pool *pool, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	obstack_vprintf(&pool->stack, format, args);
	va_end(args);
	return obstack_copy0(&pool->stack, "", 0);
}

void *pool_append(struct pool *pool, void *all, size_t *count, size_t size)
{
	char *elements;

	memcpy(&elements, all, sizeof(elements));
	/* The room doubles at each power of two. */
	if (!(*count & (*count - 1))) {
		char *more = pool_alloc(pool, (*count ? 2 * *count : 1) * size);

		elements = *count ? memcpy(more, elements, *count * size) : more;
		memcpy(all, &elements, sizeof(elements));
	}
	return memset(elements + (*count)++ * size, 0, size);
}
