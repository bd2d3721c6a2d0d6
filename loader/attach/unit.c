// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <bpf/bpf.h>

#include "attach/targets.h"
#include "attach/unit.h"
#include "findings/names.h"
#include "modules/patched.h"
#include "util/clock.h"
#include "util/diag.h"

#define GATE_PROGRAM "answer_gate"
/* The names of the programs of bpf/sentinels.h start with this. */
#define SENTINEL "notice_"

struct unit {
	const struct engine *engine;
	const struct plan *plan;
	bool spare;
	/* Tells one loading of the module from the next. 0 while it is not loaded. */
	ino_t instance;
	int64_t attached_at;
	struct bpf_link *links[4 * NR_SITES];
	/* File descriptors. The gate's are 0 if there are none. */
	int programs[2 * NR_SITES], gate_program, gate_link;
	size_t nr_links, nr_programs, nr_rows;
	char *problems[NR_SITES];
	bool absent[NR_SITES]; /* from this kernel, and no gap */
	__u64 skipped_before;
};

struct unit *unit_new(const struct engine *engine, int index, bool spare)
{
	struct unit *unit = must(calloc(1, sizeof(*unit)));

	unit->engine = engine;
	unit->plan = &plans[index];
	/* A kprobe program cannot be preempted. */
	unit->spare = spare && !unit->plan->by_kprobe;
	while (unit->plan->rows[unit->nr_rows].function)
		unit->nr_rows++;
	return unit;
}

const char *unit_module(const struct unit *unit)
{
	return unit->plan->module;
}

#define BUILT_IN ((ino_t)-1)

bool unit_present(const struct unit *unit)
{
	return unit->instance;
}

/* Any one function proves it. Another may have been inlined. */
static bool is_built_in(const struct unit *unit)
{
	for (size_t i = 0; i < unit->nr_rows; i++)
		if (targets_have(unit->engine->built_in, unit->plan->rows[i].function))
			return true;
	return false;
}

static ino_t find_instance(const struct unit *unit)
{
	char path[64], state[16] = "";
	struct stat status;
	FILE *file;
	bool live;

	snprintf(path, sizeof(path), "/sys/module/%s/initstate", unit->plan->module);
	file = fopen(path, "re");
	if (!file)
		return is_built_in(unit) ? BUILT_IN : 0;
	live = fgets(state, sizeof(state), file) && !fstat(fileno(file), &status) &&
	       !strcmp(state, "live\n");
	fclose(file);
	return live ? status.st_ino : 0;
}

static bool is_wanted(const struct unit *unit, size_t row)
{
	return !unit->problems[row] && !unit->absent[row];
}

static void give_up_row(struct unit *unit, size_t row, const char *problem)
{
	if (is_wanted(unit, row))
		unit->problems[row] = must(strdup(problem));
}

static void give_up(struct unit *unit, const char *problem)
{
	for (size_t i = 0; i < unit->nr_rows; i++)
		give_up_row(unit, i, problem);
}

static struct bpf_program *program_of(const struct unit *unit, const struct bpf_object *object,
				      size_t row, int which)
{
	return bpf_object__find_program_by_name(object, unit->plan->rows[row].programs[which]);
}

static bool is_sentinel(const struct bpf_program *program)
{
	return !strncmp(bpf_program__name(program), SENTINEL, strlen(SENTINEL));
}

/* A sentinel needs no spare. Without the one on a function, the loader's own polling remains. */
static void choose_sentinels(struct bpf_object *object, const struct targets *targets,
			     enum copy copy)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object)
		if (is_sentinel(program) &&
		    (copy == COPY_SPARE ||
		     (bpf_program__type(program) == BPF_PROG_TYPE_TRACING &&
		      !targets_have(targets, strchr(bpf_program__section_name(program), '/') + 1))))
			bpf_program__set_autoload(program, false);
}

static struct bpf_object *load(struct unit *unit, const struct targets *targets, enum copy copy)
{
	struct bpf_object *object =
		engine_open_for(unit->engine, unit->plan->elf, copy, targets_types(targets));
	struct bpf_program *gate =
		object ? bpf_object__find_program_by_name(object, GATE_PROGRAM) : NULL;
	char *problem;

	if (object)
		choose_sentinels(object, targets, copy);
	if (gate)
		bpf_program__set_autoload(gate, unit->engine->enforce && copy != COPY_SPARE);
	for (size_t i = 0; object && i < 2 * unit->nr_rows; i++) {
		struct bpf_program *program = program_of(unit, object, i / 2, (int)(i % 2));

		if (program && !is_wanted(unit, i / 2))
			bpf_program__set_autoload(program, false);
	}
	if (object && !targets_load(targets, object))
		return object;

	problem = xasprintf(
		"the kernel refused the programs (%s); run with -v for its log, and report it",
		strerror(errno));
	give_up(unit, problem);
	free(problem);
	bpf_object__close(object);
	return NULL;
}

static void attach_program(struct unit *unit, const struct bpf_object *object, size_t row,
			   int which)
{
	struct bpf_program *program = program_of(unit, object, row, which);
	const char *function = unit->plan->rows[row].function;
	struct bpf_link *link;
	char target[128];

	if (!program || !is_wanted(unit, row))
		return;
	if (unit->plan->by_kprobe) {
		snprintf(target, sizeof(target), "%s:%s", unit->plan->module, function);
		link = bpf_program__attach_kprobe(program, which == 0,
						  unit->instance == BUILT_IN ? function : target);
	} else {
		link = bpf_program__attach(program);
	}
	if (link)
		unit->links[unit->nr_links++] = link;
	else
		unit->problems[row] = xasprintf(
			"the kernel refused to attach (%s); check that sysctl kernel.ftrace_enabled is 1, or run with -v",
			strerror(errno));
}

/* Holds on to what is needed of an object, so that its megabyte of instructions can be freed. */
static void keep_programs(struct unit *unit, const struct bpf_object *object)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object) {
		int fd;

		if (!bpf_program__autoload(program))
			continue;
		fd = fcntl(bpf_program__fd(program), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
		if (fd < 0) {
			give_up(unit, "too many files are open; raise 'ulimit -n'");
			return;
		}
		unit->programs[unit->nr_programs++] = fd;
		if (!strcmp(bpf_program__name(program), GATE_PROGRAM))
			unit->gate_program = fd;
	}
}

static void attach_programs(struct unit *unit, const struct bpf_object *object,
			    const struct bpf_object *spare)
{
	struct bpf_program *program;

	/* The program attached last runs first (bpf_trampoline_link_prog()). */
	for (int which = 0; which < 2; which++)
		for (size_t i = 0; i < unit->nr_rows; i++) {
			if (spare)
				attach_program(unit, spare, i, which);
			attach_program(unit, object, i, which);
		}
	bpf_object__for_each_program(program, object) {
		if (!is_sentinel(program) || !bpf_program__autoload(program))
			continue;
		unit->links[unit->nr_links] = bpf_program__attach(program);
		if (!unit->links[unit->nr_links++] &&
		    bpf_program__type(program) != BPF_PROG_TYPE_TRACING)
			give_up(unit,
				"the tracepoints of modules are missing; boot a kernel built with CONFIG_TRACEPOINTS=y and CONFIG_MODULE_UNLOAD=y");
	}
}

static void attach_to(struct unit *unit, const struct targets *targets)
{
	struct bpf_object *object, *spare;

	/* One program without a target would keep the whole object from loading. */
	for (size_t i = 0; i < unit->nr_rows; i++) {
		const char *function = unit->plan->rows[i].function;

		if (targets_have(targets, function))
			continue;
		unit->absent[i] = targets_do_without(targets, function);
		give_up_row(
			unit, i,
			"this build inlined or renamed it; use a build that has the function, or report this kernel");
	}
	object = load(unit, targets, unit->spare ? COPY_FIRST : COPY_ONLY);
	if (!object)
		return;
	spare = unit->spare ? load(unit, targets, COPY_SPARE) : NULL;
	attach_programs(unit, object, spare);
	bpf_object__close(spare);
	keep_programs(unit, object);
	bpf_object__close(object);
}

static void attach(struct unit *unit)
{
	struct targets *own = unit->instance == BUILT_IN ? NULL : targets_new(unit->plan->module);

	if (own || unit->instance == BUILT_IN)
		attach_to(unit, own ?: unit->engine->built_in);
	else
		give_up(unit,
			"the module has no BTF; build it with CONFIG_DEBUG_INFO_BTF_MODULES=y");
	targets_free(own);
	unit->attached_at = now_ns();
}

/* The hook module, which has the tracepoint, may come later than this one. */
static void answer_gates(struct unit *unit)
{
	if (!unit->gate_program || unit->gate_link || !module_is_patched(HOOK_MODULE))
		return;
	unit->gate_link = bpf_raw_tracepoint_open("rdmalife_gate", unit->gate_program);
	if (unit->gate_link < 0) {
		note("cannot answer the gates for %s: %s; load modules of this release",
		     unit->plan->module, strerror(errno));
		unit->gate_link = 0;
		engine_lose(unit->engine, LOSS_PROBES, 1);
	} else if (module_has_gates(unit->plan->module)) {
		unit->engine->shared->gated |= unit->plan->gated;
	}
}

static void detach(struct unit *unit)
{
	unit->skipped_before = unit_skipped(unit);
	unit->engine->shared->gated &= ~unit->plan->gated;
	if (unit->gate_link)
		close(unit->gate_link);
	unit->gate_program = unit->gate_link = 0;
	while (unit->nr_links)
		bpf_link__destroy(unit->links[--unit->nr_links]);
	while (unit->nr_programs)
		close(unit->programs[--unit->nr_programs]);
	for (size_t i = 0; i < unit->nr_rows; i++) {
		free(unit->problems[i]);
		unit->problems[i] = NULL;
		unit->absent[i] = false;
	}
	unit->instance = 0;
}

void unit_free(struct unit *unit)
{
	detach(unit);
	free(unit);
}

unsigned int unit_sync(struct unit *unit)
{
	unsigned int changes = 0;
	ino_t instance;

	/* The module may go, or come again, while its probes are being attached. */
	while ((instance = find_instance(unit)) != unit->instance) {
		if (unit->instance && !(changes & UNIT_LOADED))
			changes |= UNIT_UNLOADED;
		changes &= ~UNIT_LOADED;
		detach(unit);
		unit->instance = instance;
		if (instance) {
			attach(unit);
			changes |= UNIT_LOADED;
		}
	}
	answer_gates(unit);
	return changes;
}

void unit_list(const struct unit *unit, json_object *probes)
{
	for (size_t i = 0; i < unit->nr_rows; i++) {
		json_object *probe;

		if (unit->absent[i])
			continue;
		probe = append(probes, new_object());
		set_text(probe, "function", unit->plan->rows[i].function);
		set_text(probe, "module", unit->plan->module);
		set_text(probe, "kind", kind_name(unit->plan->rows[i].kind));
		set_text(probe, "state",
			 !unit->instance   ? "waiting" :
			 unit->problems[i] ? "missing" :
					     "attached");
		if (unit->problems[i])
			set_text(probe, "problem", unit->problems[i]);
	}
}

unsigned int unit_missing(const struct unit *unit)
{
	unsigned int missing = 0;

	for (size_t i = 0; i < unit->nr_rows; i++)
		missing += !!unit->problems[i];
	return missing;
}

void unit_warn(const struct unit *unit)
{
	unsigned int missing = unit_missing(unit);
	size_t row = 0;

	if (!missing)
		return;
	while (!unit->problems[row])
		row++;
	if (missing == 1)
		note("cannot probe %s in %s: %s", unit->plan->rows[row].function,
		     unit->plan->module, unit->problems[row]);
	else
		note("cannot probe %s and %u more in %s: %s", unit->plan->rows[row].function,
		     missing - 1, unit->plan->module, unit->problems[row]);
}

void unit_narrow_to_seen_frees(const struct unit *unit, int64_t since[NR_KINDS])
{
	for (size_t i = 0; i < unit->nr_rows; i++) {
		const struct row *row = &unit->plan->rows[i];
		int64_t seen = unit->problems[i] ? INT64_MAX : unit->attached_at;

		if ((row->role == ROLE_FREE || row->role == ROLE_TRY_FREE) &&
		    seen > since[row->kind])
			since[row->kind] = seen;
	}
}

__u64 unit_skipped(const struct unit *unit)
{
	__u64 skipped = unit->skipped_before;

	for (size_t i = 0; i < unit->nr_programs; i++) {
		struct bpf_prog_info info = {};
		__u32 size = sizeof(info);

		if (!bpf_obj_get_info_by_fd(unit->programs[i], &info, &size))
			skipped += info.recursion_misses;
	}
	return skipped;
}
