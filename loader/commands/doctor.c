// SPDX-License-Identifier: GPL-2.0
/* rdmalife doctor: tries all that a trace would do, and traces nothing. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "attach/checks.h"
#include "attach/enforce.h"
#include "attach/units.h"
#include "attach/watch.h"
#include "commands/commands.h"
#include "findings/print.h"
#include "logs/kmsg.h"
#include "util/diag.h"

/* With no parser of its own, argp hands the input to the first child. */
static const struct argp argp = {
	.doc = "Show what this kernel allows, probe by probe, and the remedy for each gap.",
	.children = common_options,
};

static bool add_check(json_object *report, const char *name, const char *problem)
{
	json_object *check = append(get(report, "checks"), new_object());

	set_text(check, "name", name);
	set_bool(check, "ok", !problem);
	if (problem)
		set_text(check, "problem", problem);
	return !problem;
}

static const char *check_log(void)
{
	struct kmsg *kmsg = kmsg_new(NULL, NULL);
	const char *problem = kmsg ? NULL : KMSG_PROBLEM;

	kmsg_free(kmsg);
	return problem;
}

static int try_probes(json_object *report, const struct engine *engine, const struct units *units)
{
	struct watches *watches = watches_new(engine);
	struct enforcer enforcer = {};
	int err = watches_add(watches, "lo");
	bool whole = add_check(report, "watch-netdev", err ? watch_problem(err) : NULL),
	     any = false;
	json_object *probes = set(report, "probes", units_list(units)), *probe;

	watches_free(watches);
	whole &= add_check(report, "kernel-log", check_log());
	whole &= add_check(report, "containment", start_containment(&enforcer, engine));
	enforcer_destroy(&enforcer);
	for_each_item(probe, probes) {
		any |= text_is(probe, "state", "attached");
		whole &= !text_is(probe, "state", "missing");
	}
	if (!any)
		return STATUS_CANNOT_TRACE;
	return whole ? STATUS_CLEAN : STATUS_INCOMPLETE;
}

static int examine(json_object *report)
{
	int status = STATUS_CANNOT_TRACE, err;
	struct engine engine;
	struct units *units;

	/* Each check assumes that those before it passed. */
	for (size_t i = 0; i < nr_checks; i++)
		if (!add_check(report, checks[i].name, checks[i].run()))
			return status;
	if (!add_check(report, "switches", check_switches()))
		return status;

	err = engine_init(&engine, &(struct engine_options){});
	units = err ? NULL : units_new(&engine);
	if (units) {
		add_check(report, "engine", NULL);
		status = try_probes(report, &engine, units);
		units_free(units);
	} else {
		char *problem = xasprintf(ENGINE_PROBLEM, strerror(err ? -err : errno));

		add_check(report, "engine", problem);
		free(problem);
	}
	engine_destroy(&engine);
	return status;
}

static void print_problem(const json_object *item)
{
	if (get(item, "problem"))
		print_wrapped(stdout, get_text(item, "problem"));
}

static void print_report(const json_object *report, int status)
{
	json_object *item;

	fputs("Linux ", stdout);
	print_field(stdout, report, "kernel");
	fputs("\n\n", stdout);
	for_each_item(item, get(report, "checks")) {
		printf("%-9s %s\n", get_bool(item, "ok") ? "ok" : "failed", get_text(item, "name"));
		print_problem(item);
	}
	putchar('\n');
	for_each_item(item, get(report, "probes")) {
		printf("%-9s %-9s %-29s %s\n", get_text(item, "state"), get_text(item, "module"),
		       get_text(item, "function"), get_text(item, "kind"));
		print_problem(item);
	}
	if (status == STATUS_CANNOT_TRACE)
		puts("rdmalife cannot trace here.");
	else if (status == STATUS_INCOMPLETE)
		puts("\nrdmalife can trace here, with the gaps above.");
	else
		puts("\nrdmalife can trace here. A waiting probe is attached when its module loads.");
}

int command_doctor(int argc, char **argv)
{
	struct utsname system;
	json_object *report;
	bool json = false;
	int status;

	argp_parse(&argp, argc, argv, 0, NULL, &json);
	uname(&system);
	report = record_new("doctor");
	set_text(report, "kernel", system.release);
	set(report, "checks", new_array());
	set(report, "probes", new_array());
	status = examine(report);
	set_int(report, "status", status);

	if (json)
		record_write(stdout, report);
	else
		print_report(report, status);
	json_object_put(report);
	return finish_stdout(status);
}
