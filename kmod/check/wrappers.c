// SPDX-License-Identifier: GPL-2.0
/*
 * The wrappers that "wrapped" lists. Prototypes differ between kernels, so each passes six words
 * on as it got them, which does for any function whose arguments fit in registers.
 */
#include <linux/err.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "trouble.h"
#include "wrappers.h"

#define WORDS long a0, long a1, long a2, long a3, long a4, long a5
#define SAME_WORDS a0, a1, a2, a3, a4, a5

#define WRAPPER(name)                        \
	void *real_##name(WORDS) asm(#name); \
	void *checked_##name(WORDS);         \
	void *checked_##name(WORDS)

static char *unknown_allocator = "";
static unsigned long unknown_calls;
module_param(unknown_allocator, charp, 0444);
MODULE_PARM_DESC(unknown_allocator, "The last allocator that was called and is not known");
module_param(unknown_calls, ulong, 0444);

static void *made(void *object, size_t size, unsigned long caller)
{
	if (!ZERO_OR_NULL_PTR(object) && !IS_ERR(object))
		note_allocation(object, size, caller);
	return object;
}

#define ALLOCATES(name, n, length)                                                         \
	WRAPPER(name)                                                                      \
	{                                                                                  \
		return must_fail() ? NULL : made(real_##name(SAME_WORDS), a##n, _RET_IP_); \
	}

#define IMPORTS(name, n, length)                                                    \
	WRAPPER(name)                                                               \
	{                                                                           \
		return must_fail() ? ERR_PTR(-ENOMEM) :                             \
				     made(real_##name(SAME_WORDS), a##n, _RET_IP_); \
	}

#define IMPORTS_TEXT(name, n, length)                                            \
	WRAPPER(name)                                                            \
	{                                                                        \
		return must_fail() ? ERR_PTR(-ENOMEM) :                          \
				     made(real_##name(SAME_WORDS), 0, _RET_IP_); \
	}

#define PRINTS(name, n, length)                                                    \
	__printf(2, 3) char *checked_##name(gfp_t flags, const char *format, ...); \
	char *checked_##name(gfp_t flags, const char *format, ...)                 \
	{                                                                          \
		va_list arguments;                                                 \
		char *text;                                                        \
                                                                                   \
		va_start(arguments, format);                                       \
		text = must_fail() ? NULL : kvasprintf(flags, format, arguments);  \
		va_end(arguments);                                                 \
		return made(text, 0, _RET_IP_);                                    \
	}

#define MAKES(name, n, length)                                                          \
	WRAPPER(name)                                                                   \
	{                                                                               \
		return must_fail() ? NULL : made(real_##name(SAME_WORDS), 0, _RET_IP_); \
	}

/* An object that has to move is freed here, so that its old place goes into the quarantine. */
#define RESIZES(name, n, length)                                                              \
	WRAPPER(name)                                                                         \
	{                                                                                     \
		void *old = (void *)a0, *moved;                                               \
		size_t room = ZERO_OR_NULL_PTR(old) ? 0 : ksize(old);                         \
                                                                                              \
		if (a1 && a1 <= room && !is_poisoned(a0))                                     \
			return made(real_##name(SAME_WORDS), a1, _RET_IP_);                   \
		moved = must_fail() ? NULL :                                                  \
				      made(real_##name(0, a1, a2, a3, a4, a5), a1, _RET_IP_); \
		if (moved && room) {                                                          \
			memcpy(moved, old, min_t(size_t, room, a1));                          \
			free_slab(old, _RET_IP_);                                             \
		}                                                                             \
		return moved;                                                                 \
	}

#define OPENS(name, n, length)                             \
	WRAPPER(name)                                      \
	{                                                  \
		void *result = real_##name(SAME_WORDS);    \
                                                           \
		if (!(int)(long)result)                    \
			made(*(void **)a##n, 0, _RET_IP_); \
		return result;                             \
	}

/* kmem_cache_create_usercopy() has a seventh argument, its constructor. */
#define CREATES(name, n, length)                           \
	void *real_##name(WORDS, long a6) asm(#name);      \
	void *checked_##name(WORDS, long a6);              \
	void *checked_##name(WORDS, long a6)               \
	{                                                  \
		void *cache = real_##name(SAME_WORDS, a6); \
                                                           \
		if (cache && a##n & SLAB_TYPESAFE_BY_RCU)  \
			note_typesafe_cache(cache);        \
		return cache;                              \
	}

/*
 * The checks are in a function apart, so that a call which needs none saves no register. "before"
 * and "after" are statements, which may use "caller".
 */
#define GUARDED(name, needs_checks, before, after)                        \
	void *real_##name(WORDS) asm(#name);                              \
	static noinline void *guarded_##name(WORDS, unsigned long caller) \
	{                                                                 \
		void *result;                                             \
                                                                          \
		before;                                                   \
		result = real_##name(SAME_WORDS);                         \
		after;                                                    \
		return result;                                            \
	}                                                                 \
	WRAPPER(name)                                                     \
	{                                                                 \
		if (needs_checks)                                         \
			return guarded_##name(SAME_WORDS, _RET_IP_);      \
		return real_##name(SAME_WORDS);                           \
	}

#define READS(name, n, length) \
	GUARDED(name, may_be_poisoned(a##n), check_access(a##n, length, false, caller), )

#define FILLS(name, n, length) \
	GUARDED(name, may_be_poisoned(a##n), check_access(a##n, length, true, caller), )

#define WRITES(name, n, length)                                                         \
	GUARDED(name, static_branch_unlikely(&making_trouble) || may_be_poisoned(a##n), \
		check_access(a##n, length, true, caller), delay_if_chosen(caller))

#define USES_TWO(name, length, write)                             \
	GUARDED(name, may_be_poisoned(a0) || may_be_poisoned(a1), \
		check_access(a1, length, false, caller);          \
		check_access(a0, length, write, caller), )

#define COMPARES(name, n, length) USES_TWO(name, length, false)
#define COPIES(name, n, length) USES_TWO(name, length, true)
#define UNKNOWN(name, n, length)                      \
	WRAPPER(name)                                 \
	{                                             \
		WRITE_ONCE(unknown_allocator, #name); \
		unknown_calls++;                      \
		return real_##name(SAME_WORDS);       \
	}

#define BY_HAND(name, n, length) void checked_##name(void);

#include "wrapped.h"
