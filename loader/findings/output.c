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
	json_object *start;
	bool json, append, use_stdout, made_file, started, failed;
};

static void cannot_write(struct output *output, const char *what, int error)
{
	output->failed = true;
	fail(STATUS_USAGE, "cannot write %s: %s; choose another place for the output", what,
	     strerror(error));
}

static bool same_file(int one, int other)
{
	struct stat left, right;

	return !fstat(one, &left) && !fstat(other, &right) && left.st_dev == right.st_dev &&
	       left.st_ino == right.st_ino;
}

/* A trace holds kernel addresses. */
static int open_file(struct output *output)
{
	int flags = O_CLOEXEC | (output->append ? O_RDWR | O_APPEND : O_WRONLY);
	int fd = open(output->path, flags | O_CREAT | O_EXCL, 0600);

	output->made_file = fd >= 0;
	return fd < 0 && errno == EEXIST ? open(output->path, flags) : fd;
}

struct output *output_new(bool json, const char *path, bool append)
{
	struct output *output = must(malloc(sizeof(*output)));
	int fd;

	*output =
		(struct output){ .path = path, .json = json, .append = append, .use_stdout = true };
	if (!path)
		return output;
	if (!strcmp(path, "-")) {
		output->json = true;
		return output;
	}

	fd = open_file(output);
	if (fd < 0) {
		cannot_write(output, path, errno);
		free(output);
		return NULL;
	}
	output->use_stdout = !same_file(fd, STDOUT_FILENO);
	output->file = must(fdopen(fd, "w"));
	return output;
}

void output_free(struct output *output)
{
	if (output->file)
		fclose(output->file);
	if (output->made_file && !output->started)
		unlink(output->path);
	json_object_put(output->start);
	free(output);
}

static int prepare_file(const struct output *output)
{
	int fd = fileno(output->file);
	char last;

	/* EINVAL is a pipe or a device, which has nothing to cut. */
	if (!output->append)
		return output->use_stdout && ftruncate(fd, 0) && errno != EINVAL ? -errno : 0;
	/* A tracer that was killed may have left half a line. */
	if (pread(fd, &last, 1, lseek(fd, 0, SEEK_END) - 1) == 1 && last != '\n')
		fputc('\n', output->file);
	return 0;
}

static int write_file(struct output *output, json_object *record)
{
	return (output->started ? 0 : prepare_file(output)) ?: record_write(output->file, record);
}

void output_reopen(struct output *output, json_object *rotation)
{
	int fd = output->file ? open_file(output) : -1;

	if (fd >= 0 && !same_file(fd, fileno(output->file))) {
		record_write(output->file, rotation);
		fclose(output->file);
		output->file = must(fdopen(fd, "a"));
		set_bool(output->start, "continued", true);
		share(output->start, rotation, "time");
		share(output->start, rotation, "findings");
		prepare_file(output);
		record_write(output->file, output->start);
	} else if (fd >= 0) {
		close(fd);
	} else if (output->file) {
		note("cannot open %s anew: %s; the trace goes on in the old file", output->path,
		     strerror(errno));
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
	if (!output->started)
		output->start = json_object_get(record);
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
