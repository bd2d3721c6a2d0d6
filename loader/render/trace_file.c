// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render/trace_file.h"

/* A trace holds kernel addresses. */
#define PRIVATE 0600
#define SPARE_ROOM 1024
#define BLOCK 4096

int trace_file_open(struct trace_file *file, const char *path, bool append)
{
	int flags = O_CLOEXEC | (append ? O_RDWR | O_APPEND : O_WRONLY);
	int fd = open(path, flags | O_CREAT | O_EXCL, PRIVATE);
	struct stat status;

	*file = (struct trace_file){ .append = append, .made = fd >= 0 };
	file->fd = fd < 0 && errno == EEXIST ? open(path, flags) : fd;
	if (file->fd < 0)
		return -errno;
	file->regular = !fstat(file->fd, &status) && S_ISREG(status.st_mode);
	return 0;
}

static int write_all(int fd, const char *text, size_t length)
{
	while (length) {
		ssize_t written = write(fd, text, length);

		if (written < 0)
			return -errno;
		text += written;
		length -= written;
	}
	return 0;
}

int trace_file_begin(struct trace_file *file, bool cut)
{
	struct stat status;
	char last;

	if (!file->regular)
		return 0;
	/* A file system that has no modes, such as vfat, refuses, and can hide nothing anyway. */
	if (!fstat(file->fd, &status) && status.st_mode & 0777 & ~PRIVATE &&
	    fchmod(file->fd, PRIVATE) && status.st_uid != geteuid())
		return -errno;
	if (!file->append)
		return cut && ftruncate(file->fd, 0) ? -errno : 0;
	/* A tracer that was killed may have left half a line. */
	if (pread(file->fd, &last, 1, lseek(file->fd, 0, SEEK_END) - 1) == 1 && last != '\n')
		return write_all(file->fd, "\n", 1);
	return 0;
}

/* A file system that cannot reserve blocks gives no error here, and no promise either. */
static int reserve(struct trace_file *file, off_t start, off_t end)
{
	struct rlimit limit;

	if (end <= file->room_until)
		return 0;
	if (!getrlimit(RLIMIT_FSIZE, &limit) && (rlim_t)end > limit.rlim_cur)
		return -EFBIG;
	if (fallocate(file->fd, FALLOC_FL_KEEP_SIZE, start, end - start) &&
	    (errno == ENOSPC || errno == EDQUOT))
		return -errno;
	file->room_until =
		limit.rlim_cur == RLIM_INFINITY ? (end + BLOCK - 1) / BLOCK * BLOCK : end;
	return 0;
}

int trace_file_write(struct trace_file *file, const char *line, bool last)
{
	off_t start = file->regular ? lseek(file->fd, 0, SEEK_END) : 0;
	size_t length = strlen(line);
	int err = file->regular && !last ?
			  reserve(file, start, start + (off_t)length + SPARE_ROOM) :
			  0;

	if (err)
		return err;
	err = write_all(file->fd, line, length);
	if (err && file->regular && ftruncate(file->fd, start))
		return -errno;
	return err;
}

bool trace_file_is(const struct trace_file *file, int other)
{
	struct stat left, right;

	return !fstat(file->fd, &left) && !fstat(other, &right) && left.st_dev == right.st_dev &&
	       left.st_ino == right.st_ino;
}

void trace_file_close(struct trace_file *file)
{
	if (file->fd >= 0)
		close(file->fd);
	file->fd = -1;
}
