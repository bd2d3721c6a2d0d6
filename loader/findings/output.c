// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "findings/output.h"
#include "findings/text.h"
#include "util/diag.h"

struct output {
	const char *path;
	FILE *file;
	bool json, use_stdout, made_file, started, failed;
};

static void cannot_write(struct output *output, const char *what, int error)
{
	output->failed = true;
	fail(STATUS_USAGE, "cannot write %s: %s; choose another place for the output", what,
	     strerror(error));
}

static bool is_stdout(int fd)
{
	struct stat file, out;

	return !fstat(fd, &file) && !fstat(STDOUT_FILENO, &out) && file.st_dev == out.st_dev &&
	       file.st_ino == out.st_ino;
}

struct output *output_new(bool json, const char *path)
{
	struct output *output = must(malloc(sizeof(*output)));
	int fd;

	*output = (struct output){ .path = path, .json = json, .use_stdout = true };
	if (!path)
		return output;
	if (!strcmp(path, "-")) {
		output->json = true;
		return output;
	}

	/* A trace holds kernel addresses. */
	fd = open(path, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0600);
	output->made_file = fd >= 0;
	if (fd < 0 && errno == EEXIST)
		fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0) {
		cannot_write(output, path, errno);
		free(output);
		return NULL;
	}
	output->use_stdout = !is_stdout(fd);
	output->file = must(fdopen(fd, "w"));
	return output;
}

void output_free(struct output *output)
{
	if (output->file)
		fclose(output->file);
	if (output->made_file && !output->started)
		unlink(output->path);
	free(output);
}

static int write_file(struct output *output, json_object *record)
{
	/* EINVAL is a pipe or a device, which has nothing to cut. */
	if (!output->started && output->use_stdout && ftruncate(fileno(output->file), 0) &&
	    errno != EINVAL)
		return -errno;
	return record_write(output->file, record);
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
	int err = output->file ? write_file(output, record) : 0;

	if (err) {
		fclose(output->file);
		output->file = NULL;
		/* With nothing traced yet, the error is all that there is to say. */
		output->use_stdout &= output->started;
		cannot_write(output, output->path, -err);
	}
	err = output->use_stdout ? write_stdout(output, record) : 0;
	if (err) {
		output->use_stdout = false;
		cannot_write(output, "standard output", -err);
	}
	output->started = true;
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
