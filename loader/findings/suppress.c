// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "findings/names.h"
#include "findings/suppress.h"
#include "lifetime.h"
#include "symbols/frames.h"
#include "util/diag.h"
#include "util/lines.h"

#define MAX_LINE 1024
#define MAX_LINES 100000
#define FIELDS 4

/* A character that means something in a file of keys becomes one that matches it. */
static void print_word(FILE *out, const char *word, const char *ends)
{
	size_t length = strcspn(word, ends);

	fputs(length ? ":" : ":unknown", out);
	for (size_t i = 0; i < length; i++)
		fputc(isalnum((unsigned char)word[i]) || strchr("_.+-/", word[i]) ? word[i] : '?',
		      out);
}

static void print_culprit(FILE *out, const json_object *finding)
{
	const json_object *stack = get(get(finding, "stacks"), "access"), *owner;

	if (text_is(finding, "rule", "stuck-teardown")) {
		owner = get(item_at(get(finding, "holders"), 0), "owner");
	} else if (text_is(finding, "rule", "leak")) {
		owner = get(get(finding, "object"), "owner");
	} else {
		print_word(out, get_text(frames_outsider(stack) ?: item_at(stack, 1), "function"),
			   ".");
		return;
	}
	print_word(out, get_text(owner, get(owner, "module") ? "module" : "comm"), "");
}

void set_finding_key(json_object *finding)
{
	size_t size;
	char *key;
	FILE *out = must(open_memstream(&key, &size));

	fprintf(out, "%s:%s", get_text(finding, "rule"), get_text(get(finding, "object"), "kind"));
	print_word(out, get_text(get(finding, "at"), "function"), ".");
	print_culprit(out, finding);
	fclose(out);
	set_text(finding, "key", key);
	free(key);
}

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
		return "there is no such kind; the kinds are" KINDS(AS_LISTED);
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

int suppressions_read(json_object *patterns, FILE *file, const char *name)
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
		else if (line.number > MAX_LINES ||
			 (*key && length_of(patterns) == MAX_SUPPRESSIONS))
			status = fail(
				STATUS_USAGE,
				"%s, line %zu: the limits are %d keys and %d lines; * stands for many",
				name, line.number, MAX_SUPPRESSIONS, MAX_LINES);
		else if (*key)
			append_text(patterns, key);
	}
	if (more < 0)
		status = fail(STATUS_USAGE, "cannot read %s: %s", name, strerror(-more));
	lines_free(lines);
	return status;
}

bool is_suppressed(const json_object *patterns, const char *key)
{
	json_object *pattern;

	for_each_item(pattern, patterns)
		if (!fnmatch(json_object_get_string(pattern), key, 0))
			return true;
	return false;
}
