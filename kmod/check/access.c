// SPDX-License-Identifier: GPL-2.0
/* What the compiler calls before each load and store of a checked module. */
#include <linux/module.h>

#include "wrappers.h"

static __always_inline void check(const volatile void *address, size_t size, bool write)
{
	if (may_be_poisoned((unsigned long)address))
		check_access((unsigned long)address, size, write, _RET_IP_);
}

/* GCC knows these functions, and since version 14 insists on its own prototypes. */
#define CHECK_OF_SIZE(name, size, write)     \
	void name(void *address);            \
	void name(void *address)             \
	{                                    \
		check(address, size, write); \
	}                                    \
	EXPORT_SYMBOL(name)

#define CHECKS_OF_SIZE(size)                                     \
	CHECK_OF_SIZE(__asan_load##size##_noabort, size, false); \
	CHECK_OF_SIZE(__asan_store##size##_noabort, size, true)

CHECKS_OF_SIZE(1);
CHECKS_OF_SIZE(2);
CHECKS_OF_SIZE(4);
CHECKS_OF_SIZE(8);
CHECKS_OF_SIZE(16);

#define CHECK_OF_ANY_SIZE(name, write)       \
	void name(void *address, long size); \
	void name(void *address, long size)  \
	{                                    \
		check(address, size, write); \
	}                                    \
	EXPORT_SYMBOL(name)

CHECK_OF_ANY_SIZE(__asan_loadN_noabort, false);
CHECK_OF_ANY_SIZE(__asan_storeN_noabort, true);

/* For checked.h. */
#define ANNOUNCED_CHECK(name, write)                                \
	bool name(const volatile void *address, unsigned int size); \
	bool name(const volatile void *address, unsigned int size)  \
	{                                                           \
		check(address, size, write);                        \
		return true;                                        \
	}                                                           \
	EXPORT_SYMBOL(name)

ANNOUNCED_CHECK(checked_read, false);
ANNOUNCED_CHECK(checked_write, true);

/* It would clear the shadow of the stack, and there is none. */
void __asan_handle_no_return(void);
void __asan_handle_no_return(void)
{
}
EXPORT_SYMBOL(__asan_handle_no_return);
