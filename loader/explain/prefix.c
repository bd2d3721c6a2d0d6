// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "explain/prefix.h"
#include "util/diag.h"
#include "util/hash.h"

#define MAX_PREFIX 120
#define MAX_LAYERS 12
#define KERNEL_LEVELS 8

char *after(const char *text, const char *pattern)
{
	for (; *pattern; pattern++) {
		const char *start = text;

		if (*pattern == '9')
			while (isdigit((unsigned char)*text))
				text++;
		else if (*pattern == '@')
			while (isalpha((unsigned char)*text))
				text++;
		else if (*pattern == '*' || *pattern == '_')
			while (*text && (*text == ' ') == (*pattern == '_'))
				text++;
		else
			text += *text == *pattern;
		if (text == start && *pattern != '_')
			return NULL;
	}
	return (char *)text;
}

static uint32_t name_hash(const char *name, size_t length)
{
	return (uint32_t)hash_bytes(HASH_START, name, length) | 1;
}

char *next_stamp(char *text)
{
	for (text = strchr(text, '['); text; text = strchr(text + 1, '[')) {
		const char *end = after(text, "[_9.9]");

		if (end && end - text > 8 && end[-8] == '.')
			return text;
	}
	return NULL;
}

static char *quote(char *text, struct prefix *prefix)
{
	return after(text, ">") ?: after(text, "|");
}

static char *level(char *text, struct prefix *prefix)
{
	static const char *const others[] = { "user_:@_:", "daemon_:@_:", "auth_:@_:",
					      "syslog_:@_:", "authpriv_:@_:" };
	char *rest = after(text, "<9>");

	if (rest) {
		prefix->foreign |= strtol(text + 1, NULL, 10) >= KERNEL_LEVELS;
		return rest;
	}
	for (size_t i = 0; i < ARRAY_SIZE(others) && !rest; i++)
		rest = after(text, others[i]);
	prefix->foreign |= !!rest;
	return rest ?: after(text, "kern_:@_:");
}

/* level,sequence,microseconds,flags[,caller=T1][,ncfrag=offset/length]; */
static char *kmsg(char *text, struct prefix *prefix)
{
	char *flags = after(text, "9,9,9,"),
	     *end = flags ? memchr(flags, ';', strnlen(flags, MAX_PREFIX)) : NULL;
	char *caller, *piece;

	if (!end)
		return NULL;
	caller = memmem(flags, end - flags, "caller=", 7);
	piece = memmem(flags, end - flags, "ncfrag=", 7);
	prefix->foreign |= strtol(text, NULL, 10) >= KERNEL_LEVELS;
	prefix->time = strtod(after(text, "9,9,"), NULL) / 1e6;
	prefix->fragment = *flags == '+' || (piece && piece[7] != '0');
	if (caller)
		prefix->caller = name_hash(caller + 7, strcspn(caller + 7, ",;"));
	return end + 1;
}

static char *printk_time(char *text, struct prefix *prefix)
{
	char *number = text + (*text == '['), *rest = after(number, "_9.9]");
	size_t length = strcspn(text, "]");

	if (rest) {
		prefix->time = strtod(number, NULL);
		return rest;
	}
	/* Relative, or a date in any language. */
	if (*text != '[' || length > 48 || !text[length])
		return NULL;
	for (size_t i = 1; i < length; i++)
		if (after(text + i, " 9:9") || after(text + i, "+9.9]") || after(text + i, "T9:9"))
			return text + length + 1;
	return NULL;
}

static char *caller_id(char *text, struct prefix *prefix)
{
	char *rest = after(text, "[_T9]") ?: after(text, "[_C9]"), *id = after(text, "[_");

	if (rest)
		prefix->caller = name_hash(id, rest - 1 - id);
	return rest;
}

/* Whatever the date before it looks like. */
static char *kernel_tag(char *text, struct prefix *prefix)
{
	char *tag = memmem(text, strnlen(text, MAX_PREFIX), "kernel:", 7), *host;
	char *stamp = tag ? memchr(text, '+', tag - text) : NULL;

	/* A frame before it means that line breaks were lost. */
	if (!tag || (tag > text && tag[-1] != ' ') || (stamp && after(stamp, "+0x")) ||
	    memmem(text, tag - text, "BUG", 3))
		return NULL;
	for (host = tag - (tag > text); host > text && host[-1] != ' ';)
		host--;
	if (host < tag)
		prefix->host = name_hash(host, tag - 1 - host);
	return tag + 7;
}

static bool is_daemon(const char *word)
{
	size_t length = strcspn(word, "[: ");

	if (after(word + length, "[9]:"))
		return true;
	/* The kernel's own messages that matter start with a capital, or have an underscore. */
	return word[length] == ':' && islower((unsigned char)*word) && !memchr(word, '_', length) &&
	       !after(word, "kasan:");
}

static char *date(char *text, struct prefix *prefix)
{
	char *rest = after(text, "*_9_9:9:9")		?:
			     after(text, "9-9-9T9:9:9") ?:
			     after(text, "9-9-9 9:9:9") ?:
							  after(text, "9:9:9");
	char *host, *message;

	if (!rest)
		return NULL;
	rest += strcspn(rest, " ");
	host = after(rest, "_");
	message = after(host, "*_");
	if (!message || !isalnum((unsigned char)*host) || host[strcspn(host, ": ")] == ':')
		return rest;
	if (after(message, "[_9.9]")) {
		prefix->host = name_hash(host, strcspn(host, " "));
		return message;
	}
	if (after(message, "rdmalife[9]:")) {
		prefix->host = name_hash(host, strcspn(host, ":") +
						       strcspn(host + strcspn(host, ":"), " "));
		return after(message, "*");
	}
	prefix->foreign |= is_daemon(message);
	return rest;
}

/* A log store's own stamp, in seconds or less since 1970. */
static char *epoch(char *text, struct prefix *prefix)
{
	char *rest = after(text, "9 ");

	if (!rest || rest - text < 11 || *text == '0' || !after(rest, "_9-9-9"))
		return NULL;
	prefix->time = strtod(text, NULL);
	return rest;
}

/* pdsh's and clush's. */
static char *host_label(char *text, struct prefix *prefix)
{
	size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-.");
	char *rest = after(text + length, ": ");
	struct prefix inner = {};

	if (prefix->stamped || prefix->host || !rest || !islower((unsigned char)*text))
		return NULL;
	prefix->guessed_host =
		!printk_time(rest, &inner) && !date(rest, &inner) && !after(rest, "[<0>]");
	/* A host has a number in its name, and is not an Arm register. */
	if (prefix->guessed_host &&
	    (strcspn(text, "0123456789") > length || after(text, "x9:") || after(text, "r9:")))
		return NULL;
	prefix->host = name_hash(text, length);
	return rest;
}

static char *shell_trace(char *text, struct prefix *prefix)
{
	prefix->foreign |= !prefix->time && !prefix->host && !prefix->caller && prefix->stamped &&
			   (after(text, "+ ") || after(text, "++ "));
	return NULL;
}

char *prefix_strip(char *line, struct prefix *prefix)
{
	static const struct {
		char *(*strip)(char *text, struct prefix *prefix);
		bool stamps;
	} layers[] = {
		{ quote, false },	{ printk_time, true }, { caller_id, true },
		{ kmsg, true },		{ level, true },       { epoch, true },
		{ host_label, false },	{ kernel_tag, true },  { date, true },
		{ shell_trace, false },
	};

	*prefix = (struct prefix){};
	for (int depth = 0; depth < MAX_LAYERS && !prefix->fragment; depth++) {
		char *text = after(line, "_"), *rest = NULL;
		size_t i = 0;

		while (i < ARRAY_SIZE(layers) && !(rest = layers[i].strip(text, prefix)))
			i++;
		if (!rest)
			break;
		prefix->stamped |= layers[i].stamps;
		line = rest;
	}
	return line;
}
