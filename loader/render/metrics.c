// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "render/metrics.h"
#include "util/diag.h"

static void print_heading(FILE *out, const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP rdmalife_%s %s\n# TYPE rdmalife_%s %s\n", name, help, name, type);
}

static void print_single(FILE *out, const char *name, const char *type, const char *help,
			 int64_t value)
{
	print_heading(out, name, type, help);
	fprintf(out, "rdmalife_%s %" PRId64 "\n", name, value);
}

/* A label's values are the names in one of the lists of include/, so their number is fixed. */
static void print_labelled(FILE *out, const char *name, const char *type, const char *help,
			   const char *label, struct counts counts)
{
	print_heading(out, name, type, help);
	for_each(count, counts)
		fprintf(out, "rdmalife_%s{%s=\"%s\"} %" PRId64 "\n", name, label, count->name,
			count->value);
}

static int write_to(int fd, const struct summary *summary, bool running)
{
	FILE *out = must(fdopen(fd, "w"));
	bool failed;

	print_single(out, "up", "gauge", "1 until the tracer stops.", running);
	print_single(out, "enforcing", "gauge", "1 with --enforce.", !!summary->enforcement);
	print_single(out, "updated_timestamp_seconds", "gauge", "When this file was written.",
		     time(NULL));
	print_labelled(out, "objects", "gauge", "Live objects that the tracer knows.", "kind",
		       summary->live);
	print_labelled(out, "objects_created_total", "counter",
		       "Objects that were seen being made.", "kind", summary->created);
	print_labelled(out, "findings_total", "counter", "Distinct findings.", "rule",
		       summary->by_rule);
	print_single(out, "suppressed_findings_total", "counter",
		     "Distinct findings that --suppress silenced.", summary->suppressed);
	print_single(out, "stuck_teardowns", "gauge",
		     "Teardowns that were reported as stuck and have not ended.", summary->stuck);
	print_labelled(out, "enforcement_actions_total", "counter",
		       "Times that --enforce stepped in.", "action", summary->actions);
	print_labelled(out, "lost_total", "counter", "Things that the tracer could not see.",
		       "loss", summary->losses);
	/* The exporter is not root, and the counts tell no secret. */
	failed = fchmod(fd, 0644) || ferror(out);
	return fclose(out) || failed ? -errno : 0;
}

int metrics_write(const char *path, const struct summary *summary, bool running)
{
	/* The collector reads only names that end in .prom. */
	char *draft = xasprintf("%s.XXXXXX", path);
	struct stat status;
	int fd, err;

	/* The rename would put a file in place of a device. */
	if (!stat(path, &status) && !S_ISREG(status.st_mode)) {
		free(draft);
		return S_ISDIR(status.st_mode) ? -EISDIR : -EINVAL;
	}
	fd = mkostemp(draft, O_CLOEXEC);
	err = fd < 0 ? -errno : write_to(fd, summary, running);
	if (!err && rename(draft, path))
		err = -errno;
	if (err && fd >= 0)
		unlink(draft);
	free(draft);
	return err;
}
