// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <string.h>

#include "lifetime.h"
#include "model/names.h"
#include "model/suppress.h"
#include "util/diag.h"
#include "util/lines.h"

#define MAX_LINE 1024
#define MAX_LINES 100000
#define FIELDS 4

static bool names_any(const char *pattern, const char *(*name_of)(unsigned int), unsigned int count)
{
	while (count--)
		if (!fnmatch(pattern, name_of(count), 0))
			return true;
	return false;
}

/* Returns NULL, or what is wrong with the pattern. */
static const char *fault_of(const char *pattern)
{
	char copy[MAX_LINE + 1], *rest = copy, *fields[FIELDS];

	snprintf(copy, sizeof(copy), "%s", pattern);
	for (int i = 0; i < FIELDS; i++) {
		fields[i] = strsep(&rest, ":");
		if (!fields[i] || !*fields[i])
			return "a key has four parts, rule:kind:function:culprit, and * stands for any";
	}
	if (rest || strpbrk(pattern, " \t"))
		return "a line has one key, rule:kind:function:culprit, and # starts a comment";
	if (!names_any(fields[0], rule_name, NR_RULES))
		return "there is no such rule; the rules are" RULES(AS_LISTED);
	/* One past the last is "unknown", which a kernel-report may have. */
	if (!names_any(fields[1], kind_name, NR_KINDS + 1))
		return "there is no such kind; the kinds are" KINDS(AS_LISTED_KIND);
	return NULL;
}

static bool is_wrapping(char c)
{
	return c && strchr(" \t\"'`", c);
}

/* Takes a key as it may be pasted: with the report's label, in quotes, or between hard spaces. */
static char *bare_key(char *text)
{
	char *end;

	while ((end = strstr(text, "\xc2\xa0")))
		end[0] = end[1] = ' ';
	text[strcspn(text, "#")] = '\0';
	text += strspn(text, " \t");
	if (!strncmp(text, KEY_LABEL, strlen(KEY_LABEL)))
		text += strlen(KEY_LABEL);
	while (is_wrapping(*text))
		text++;
	for (end = text + strlen(text); end > text && is_wrapping(end[-1]); end--)
		end[-1] = '\0';
	return text;
}

int suppressions_read(struct pool *pool, struct texts *patterns, FILE *file, const char *name)
{
	struct lines *lines = lines_new(file, MAX_LINE);
	int status = 0, more;
	struct line line;

	while (!status && (more = lines_next(lines, &line)) > 0) {
		const char *key = bare_key(line.text), *fault = *key ? fault_of(key) : NULL;

		if (line.cut)
			status =
				fail(STATUS_USAGE, "%s, line %zu: it is over the limit of %d bytes",
				     name, line.number, MAX_LINE);
		else if (fault)
			status = fail(STATUS_USAGE, "%s, line %zu: '%.100s': %s", name, line.number,
				      key, fault);
		else if (line.number > MAX_LINES || (*key && patterns->count == MAX_SUPPRESSIONS))
			status = fail(
				STATUS_USAGE,
				"%s, line %zu: the limits are %d keys and %d lines; * stands for many",
				name, line.number, MAX_SUPPRESSIONS, MAX_LINES);
		else if (*key)
			*list_add(pool, patterns) = pool_text(pool, key);
	}
	if (more < 0)
		status = fail(STATUS_USAGE, "cannot read %s: %s", name, strerror(-more));
	lines_free(lines);
	return status;
}

bool is_suppressed(struct texts patterns, const char *key)
{
	for_each(pattern, patterns)
		if (!fnmatch(*pattern, key, 0))
			return true;
	return false;
}
