// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/kallsyms.h"
#include "util/text.h"

#define EXPORTED "__ksymtab_"

struct symbol {
	char line[640];
	const char *name;
	__u64 address;
};

/* A line is "ffffffff82a5e3c0 d devices". A module's symbols come last, with a tab and its name. */
static bool next_built_in(FILE *file, struct symbol *symbol)
{
	char *rest;

	if (!fgets(symbol->line, sizeof(symbol->line), file) || strchr(symbol->line, '\t'))
		return false;
	symbol->address = strtoull(symbol->line, &rest, 16);
	rest[strcspn(rest, "\n")] = '\0';
	symbol->name = rest + strnlen(rest, 3);
	return true;
}

__u64 kallsyms_nearest(const char *name, __u64 near)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	struct symbol symbol;
	__u64 best = 0;

	if (!file)
		return 0;
	while (next_built_in(file, &symbol))
		if (!strcmp(symbol.name, name) &&
		    (!best ||
		     llabs((long long)(symbol.address - near)) < llabs((long long)(best - near))))
			best = symbol.address;
	fclose(file);
	return best;
}

struct texts kallsyms_exports(struct pool *pool)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	struct texts names = {};
	struct symbol symbol;

	if (!file)
		return names;
	while (next_built_in(file, &symbol))
		if (starts_with(symbol.name, EXPORTED))
			*list_add(pool, &names) = pool_text(pool, symbol.name + strlen(EXPORTED));
	fclose(file);
	return names;
}
