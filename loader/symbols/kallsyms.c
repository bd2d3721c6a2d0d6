// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/kallsyms.h"

/* A line is "ffffffff82a5e3c0 d devices". A module's symbols come last, with a tab and its name. */
__u64 kallsyms_nearest(const char *name, __u64 near)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	char line[640], *rest;
	__u64 best = 0;

	if (!file)
		return 0;
	while (fgets(line, sizeof(line), file) && !strchr(line, '\t')) {
		__u64 address = strtoull(line, &rest, 16);

		rest[strcspn(rest, "\n")] = '\0';
		if (strlen(rest) > 3 && !strcmp(rest + 3, name) &&
		    (!best || llabs((long long)(address - near)) < llabs((long long)(best - near))))
			best = address;
	}
	fclose(file);
	return best;
}
