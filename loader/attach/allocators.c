// SPDX-License-Identifier: GPL-2.0
#include <allocators.h>
#include <regex.h>

#include "attach/allocators.h"
#include "symbols/kallsyms.h"
#include "util/diag.h"
#include "util/text.h"

static const char *const known[] = {
#include "all_allocators.h"
};

static bool is_known(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (text_is(known[i], name))
			return true;
	return false;
}

struct texts unknown_allocators(struct pool *pool)
{
	struct texts exports = kallsyms_exports(pool), unknown = {};
	regex_t allocator, other;

	if (regcomp(&allocator, ALLOCATOR_NAMES, REG_EXTENDED | REG_NOSUB) ||
	    regcomp(&other, OTHER_NAMES, REG_EXTENDED | REG_NOSUB))
		must(NULL);
	for_each(name, exports)
		if (!regexec(&allocator, *name, 0, NULL, 0) && regexec(&other, *name, 0, NULL, 0) &&
		    !is_known(*name))
			*list_add(pool, &unknown) = *name;
	regfree(&allocator);
	regfree(&other);
	return unknown;
}
