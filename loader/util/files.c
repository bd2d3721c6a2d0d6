// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/diag.h"
#include "util/files.h"

ssize_t read_file(char *text, size_t size, const char *format, ...)
{
	char path[PATH_MAX];
	size_t length;
	va_list args;
	FILE *file;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	*text = '\0';
	file = fopen(path, "re");
	if (!file)
		return -1;
	length = fread(text, 1, size - 1, file);
	text[length] = '\0';
	fclose(file);
	return (ssize_t)length;
}

char *program_directory(void)
{
	char *path = realpath("/proc/self/exe", NULL);

	if (!path)
		return must(strdup("/usr/bin"));
	*strrchr(path, '/') = '\0';
	return path;
}
