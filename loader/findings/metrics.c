// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "findings/metrics.h"
#include "util/diag.h"

/* Each label's values are the names in one table of lifetime.h, so their number is fixed. */
static const struct metric {
	const char *name, *type, *field, *label, *help;
} metrics[] = {
	{ "objects", "gauge", "live", "kind", "Live objects that the tracer knows." },
	{ "objects_created_total", "counter", "created", "kind",
	  "Objects that were seen being made." },
	{ "findings_total", "counter", "by_rule", "rule", "Distinct findings." },
	{ "suppressed_findings_total", "counter", "suppressed", NULL,
	  "Distinct findings that --suppress silenced." },
	{ "stuck_teardowns", "gauge", "stuck", NULL,
	  "Teardowns that were reported as stuck and have not ended." },
	{ "enforcement_actions_total", "counter", "actions", "action",
	  "Times that --enforce stepped in." },
	{ "lost_total", "counter", "losses", "loss", "Things that the tracer could not see." },
};

static void print_heading(FILE *out, const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP rdmalife_%s %s\n# TYPE rdmalife_%s %s\n", name, help, name, type);
}

static void print_gauge(FILE *out, const char *name, const char *help, int64_t value)
{
	print_heading(out, name, "gauge", help);
	fprintf(out, "rdmalife_%s %" PRId64 "\n", name, value);
}

static void print_metric(FILE *out, const struct metric *metric, const json_object *counts)
{
	print_heading(out, metric->name, metric->type, metric->help);
	if (!metric->label) {
		fprintf(out, "rdmalife_%s %" PRId64 "\n", metric->name,
			get_int(counts, metric->field));
		return;
	}
	json_object_object_foreach(get(counts, metric->field), value, count)
		fprintf(out, "rdmalife_%s{%s=\"%s\"} %" PRId64 "\n", metric->name, metric->label,
			value, json_object_get_int64(count));
}

static int write_to(int fd, const json_object *counts, bool running)
{
	FILE *out = must(fdopen(fd, "w"));
	bool failed;

	print_gauge(out, "up", "1 until the tracer stops.", running);
	print_gauge(out, "enforcing", "1 with --enforce.", !!get(counts, "enforcement"));
	print_gauge(out, "updated_timestamp_seconds", "When this file was written.", time(NULL));
	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++)
		print_metric(out, &metrics[i], counts);
	/* The exporter is not root, and the counts tell no secret. */
	failed = fchmod(fd, 0644) || ferror(out);
	return fclose(out) || failed ? -errno : 0;
}

int metrics_write(const char *path, const json_object *counts, bool running)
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
	err = fd < 0 ? -errno : write_to(fd, counts, running);
	if (!err && rename(draft, path))
		err = -errno;
	if (err && fd >= 0)
		unlink(draft);
	free(draft);
	return err;
}
