/* SPDX-License-Identifier: GPL-2.0 */
/* The file of -o. It always keeps room for a last record that says why the trace failed. */
#ifndef RDMALIFE_RENDER_TRACE_FILE_H
#define RDMALIFE_RENDER_TRACE_FILE_H

#include <stdbool.h>
#include <sys/types.h>

struct trace_file {
	int fd; /* negative if there is none */
	bool append, made, regular;
	off_t room_until;
};

/* These return 0 or a negative errno. Opening changes nothing in a file that is there. */
int trace_file_open(struct trace_file *file, const char *path, bool append);
/* Readies it for the first record. With "cut", what it has is dropped unless it is appended to. */
int trace_file_begin(struct trace_file *file, bool cut);
/* Writes the line whole, or leaves the file as it was. Only the "last" may use the spare room. */
int trace_file_write(struct trace_file *file, const char *line, bool last);
bool trace_file_is(const struct trace_file *file, int other);
void trace_file_close(struct trace_file *file);

#endif
