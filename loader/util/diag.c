// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <bpf/libbpf.h>

#include "util/diag.h"
#include "util/escape.h"
#include "util/json.h"

static bool use_json;
static void (*listener)(void *context, enum status status, const char *message);
static void *listener_context;

void diag_listen(void (*listen)(void *context, enum status status, const char *message),
		 void *context)
{
	listener = listen;
	listener_context = context;
}

void diag_use_json(void)
{
	use_json = true;
}

static int print_libbpf(enum libbpf_print_level level, const char *format, va_list args)
{
	return level == LIBBPF_DEBUG ? 0 : vfprintf(stderr, format, args);
}

void diag_set_verbose(bool verbose)
{
	libbpf_set_print(verbose ? print_libbpf : NULL);
}

void *must(void *allocation)
{
	if (allocation)
		return allocation;
	fputs("rdmalife: " OUT_OF_MEMORY "\n", stderr);
	if (listener)
		listener(listener_context, STATUS_INCOMPLETE, OUT_OF_MEMORY);
	exit(STATUS_INCOMPLETE);
}

static char *format_text(const char *format, va_list args)
{
	char *text;

	return must(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_text(format, args);
	va_end(args);
	return text;
}

static void print_line(const char *text)
{
	char *safe = escape_for_terminal(text);

	fflush(stdout);
	fprintf(stderr, "rdmalife: %s\n", safe);
	free(safe);
}

void note(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_text(format, args);
	va_end(args);
	print_line(text);
	free(text);
}

int fail(enum status status, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_text(format, args);
	va_end(args);
	print_line(text);
	if (listener)
		listener(listener_context, status, text);
	if (use_json) {
		json_object *record = record_new("error");

		set_text(record, "message", text);
		set_int(record, "status", status);
		record_write(stdout, record);
		json_object_put(record);
	}
	free(text);
	return status;
}
