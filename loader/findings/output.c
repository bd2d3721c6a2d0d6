// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "findings/output.h"
#include "findings/text.h"
#include "findings/trace_file.h"
#include "util/diag.h"

struct output {
	const char *path;
	struct trace_file file;
	json_object *start;
	json_object *error; /* the first failure since the start, with which the file is to end */
	bool json, use_stdout, use_file, started, failed;
};

static void cannot_write(struct output *output, const char *what, int error)
{
	output->failed = true;
	fail(STATUS_USAGE, "cannot write %s: %s; choose another place for the output", what,
	     strerror(error));
}

static int write_line(struct output *output, json_object *record, bool last)
{
	char *line = xasprintf("%s\n", record_line(record));
	int err = trace_file_write(&output->file, line, last);

	free(line);
	return err;
}

static void note_failure(void *context, enum status status, const char *message)
{
	struct output *output = context;

	if (!output->started || output->file.fd < 0)
		return;
	/* The program is about to end, and can allocate nothing. */
	if (!strcmp(message, OUT_OF_MEMORY)) {
		trace_file_write(&output->file,
				 "{\"type\":\"error\",\"message\":\"" OUT_OF_MEMORY
				 "\",\"status\":3}\n",
				 true);
	} else if (!output->error) {
		output->error = record_new("error");
		set_text(output->error, "message", message);
		set_int(output->error, "status", status);
	}
}

struct output *output_new(bool json, const char *path, bool append)
{
	struct output *output = must(malloc(sizeof(*output)));
	int err;

	*output = (struct output){ .path = path, .file.fd = -1, .json = json, .use_stdout = true };
	if (!path)
		return output;
	if (!strcmp(path, "-")) {
		output->json = true;
		return output;
	}

	err = trace_file_open(&output->file, path, append);
	if (err) {
		cannot_write(output, path, -err);
		free(output);
		return NULL;
	}
	output->use_file = true;
	output->use_stdout = !trace_file_is(&output->file, STDOUT_FILENO);
	diag_listen(note_failure, output);
	return output;
}

void output_free(struct output *output)
{
	if (output->error)
		write_line(output, output->error, true);
	diag_listen(NULL, NULL);
	trace_file_close(&output->file);
	if (output->file.made && !output->started)
		unlink(output->path);
	json_object_put(output->error);
	json_object_put(output->start);
	free(output);
}

static void write_file(struct output *output, json_object *record, bool first)
{
	int err = (first ? trace_file_begin(&output->file, output->use_stdout) : 0) ?:
			  write_line(output, record, false);

	if (!err)
		return;
	output->use_file = false;
	/* With nothing traced yet, the error is all that there is to say. */
	output->use_stdout &= output->started;
	cannot_write(output, output->path, -err);
}

void output_reopen(struct output *output, json_object *rotation)
{
	struct trace_file new = { .fd = -1 };
	int err = output->use_file ? trace_file_open(&new, output->path, output->file.append) : 0;

	if (err) {
		note("cannot open %s anew: %s; the trace goes on in the old file", output->path,
		     strerror(-err));
	} else if (output->use_file && !trace_file_is(&new, output->file.fd)) {
		write_line(output, rotation, true);
		trace_file_close(&output->file);
		output->file = new;
		set_bool(output->start, "continued", true);
		share(output->start, rotation, "time");
		share(output->start, rotation, "findings");
		write_file(output, output->start, true);
	} else {
		trace_file_close(&new);
	}
	json_object_put(rotation);
}

static int write_stdout(const struct output *output, json_object *record)
{
	if (output->json)
		return record_write(stdout, record);
	text_render(stdout, record);
	return fflush(stdout) || ferror(stdout) ? -errno : 0;
}

void output_record(struct output *output, json_object *record)
{
	bool first = !output->started;
	int err;

	if (output->use_file)
		write_file(output, record, first);
	if (first)
		output->start = json_object_get(record);
	output->started = true;
	err = output->use_stdout ? write_stdout(output, record) : 0;
	if (err) {
		output->use_stdout = false;
		cannot_write(output, "standard output", -err);
	}
	json_object_put(record);
}

bool output_failed(const struct output *output)
{
	return output->failed;
}

bool output_is_json(const struct output *output)
{
	return output->json || !output->use_stdout;
}
