// SPDX-License-Identifier: GPL-2.0
/* The JSON form of the model. docs/json.md describes it, and promises that no field goes away. */
#include "model/json.h"
#include "model/rules.h"
#include "model/schemas.h"

#define PLAIN(type, member)                                       \
	.name = #member, .offset = offsetof(struct type, member), \
	.form = FORM_OF(((struct type *)0)->member)
#define RENAMED(key, type, member, form_, inner)                                    \
	.name = key, .offset = offsetof(struct type, member), .form = FORM_##form_, \
	.schema = &inner##_schema
#define NESTED(type, member, form_, inner) RENAMED(#member, type, member, form_, inner)
#define SCHEMA_OF(type, ...)                                \
	{                                                   \
		sizeof(struct type), (const struct field[]) \
		{                                           \
			__VA_ARGS__,                        \
			{                                   \
			}                                   \
		}                                           \
	}

static bool has_source(const void *value)
{
	const struct frame *frame = value;

	return frame->file;
}

static bool is_process(const void *value)
{
	const struct ownership *owner = value;

	return owner->pid;
}

static bool has_parent(const void *object)
{
	return ((const struct object *)object)->parent;
}

static bool has_address(const void *value)
{
	const struct object *object = value;

	return object->address || object->generation.known;
}

static bool has_endpoints(const void *value)
{
	const struct object *object = value;

	return object->port_space || object->source;
}

static bool is_site(const void *object)
{
	return ((const struct object *)object)->bytes.known;
}

static bool has_stack(const void *object)
{
	return is_site(object) && ((const struct object *)object)->stack.count;
}

static bool has_origin(const void *value)
{
	const struct holder *holder = value;

	return holder->late.known || holder->stack.count;
}

static bool has_events(const void *value)
{
	const struct holder *holder = value;

	return holder->late.known;
}

static bool is_teardown(const void *value)
{
	const struct finding *finding = value;

	return rule_named(finding->rule)->subject == ABOUT_TEARDOWN;
}

static bool is_no_teardown(const void *value)
{
	return !is_teardown(value);
}

static bool is_kernel_report(const void *value)
{
	const struct finding *finding = value;

	return finding->kernel_report;
}

static bool is_sequel(const void *value)
{
	const struct finding *finding = value;

	return finding->is_sequel;
}

static bool is_no_sequel(const void *value)
{
	return !is_sequel(value);
}

static bool is_continued(const void *value)
{
	const struct start *start = value;

	return start->continued;
}

static bool is_last(const void *value)
{
	const struct summary *summary = value;

	return summary->records.known || summary->repeats.count || summary->netdevs.count;
}

/* clang-format off */
static const struct schema inlined_schema = SCHEMA_OF(inlined_call,
	{ PLAIN(inlined_call, function) },
	{ PLAIN(inlined_call, file) },
	{ PLAIN(inlined_call, line) });

static const struct schema frame_schema = SCHEMA_OF(frame,
	{ PLAIN(frame, function) },
	{ PLAIN(frame, offset) },
	{ PLAIN(frame, size) },
	{ PLAIN(frame, module) },
	{ PLAIN(frame, file), .optional = true },
	{ PLAIN(frame, line), .when = has_source },
	{ NESTED(frame, inlined, LIST, inlined), .when = has_source });

static const struct schema pid_schema = SCHEMA_OF(task,
	{ PLAIN(task, pid) });

static const struct schema task_schema = SCHEMA_OF(task,
	{ PLAIN(task, pid) },
	{ PLAIN(task, comm) });

static const struct schema waiter_schema = SCHEMA_OF(task,
	{ PLAIN(task, pid) },
	{ PLAIN(task, comm) },
	{ NESTED(task, stack, LIST, frame) });

static const struct schema owner_schema = SCHEMA_OF(ownership,
	{ PLAIN(ownership, pid), .when = is_process },
	{ PLAIN(ownership, comm), .when = is_process },
	{ PLAIN(ownership, cgroup), .when = is_process },
	{ PLAIN(ownership, netns), .when = is_process },
	{ PLAIN(ownership, cgroup_path), .optional = true },
	{ PLAIN(ownership, container), .optional = true },
	{ PLAIN(ownership, pod), .optional = true },
	{ PLAIN(ownership, module) });

static const struct schema family_schema = SCHEMA_OF(family,
	{ PLAIN(family, kind) },
	{ PLAIN(family, count) },
	{ PLAIN(family, address) },
	{ NESTED(family, children, LIST, family), .optional = true });

const struct schema identity_schema = SCHEMA_OF(object,
	{ PLAIN(object, kind) },
	{ PLAIN(object, address) },
	{ PLAIN(object, generation) });

const struct schema object_schema = SCHEMA_OF(object,
	{ PLAIN(object, kind) },
	{ PLAIN(object, address), .when = has_address },
	{ PLAIN(object, generation) },
	{ PLAIN(object, name) },
	{ PLAIN(object, device) },
	{ PLAIN(object, state) },
	{ PLAIN(object, age) },
	{ NESTED(object, owner, STRUCT, owner) },
	{ PLAIN(object, adopted), .optional = true },
	{ PLAIN(object, parent), .when = has_parent },
	{ PLAIN(object, parent_kind), .optional = true },
	{ NESTED(object, children, LIST, family), .optional = true },
	{ PLAIN(object, number), .optional = true },
	{ PLAIN(object, netns), .optional = true },
	{ PLAIN(object, connections), .optional = true },
	{ PLAIN(object, references), .optional = true },
	{ PLAIN(object, size), .optional = true },
	{ PLAIN(object, port_space), .optional = true },
	{ PLAIN(object, source), .when = has_endpoints },
	{ PLAIN(object, destination), .when = has_endpoints },
	{ PLAIN(object, controller), .optional = true },
	{ PLAIN(object, qp_type), .optional = true },
	{ PLAIN(object, allocator), .optional = true },
	{ PLAIN(object, count), .when = is_site },
	{ PLAIN(object, bytes), .optional = true },
	{ NESTED(object, stack, LIST, frame), .when = has_stack },
	{ NESTED(object, task, POINTER, waiter), .optional = true });

static const struct schema moment_schema = SCHEMA_OF(moment,
	{ PLAIN(moment, time) },
	{ PLAIN(moment, pid) },
	{ PLAIN(moment, op) },
	{ PLAIN(moment, function) },
	{ PLAIN(moment, cm_event), .optional = true });

static const struct schema holder_schema = SCHEMA_OF(holder,
	{ NESTED(holder, object, FLAT, object) },
	{ PLAIN(holder, count) },
	{ PLAIN(holder, blocking) },
	{ PLAIN(holder, nested), .optional = true },
	{ PLAIN(holder, late), .optional = true },
	{ PLAIN(holder, holds), .optional = true },
	{ PLAIN(holder, function), .optional = true },
	{ NESTED(holder, stack, LIST, frame), .when = has_origin },
	{ NESTED(holder, events, LIST, moment), .when = has_events },
	{ PLAIN(holder, advice) },
	{ PLAIN(holder, command), .optional = true },
	{ PLAIN(holder, kernel_bug), .optional = true });

static const struct schema holding_schema = SCHEMA_OF(holding,
	{ NESTED(holding, holders, LIST, holder) },
	{ PLAIN(holding, references), .optional = true },
	{ PLAIN(holding, unexplained), .optional = true },
	{ PLAIN(holding, unknown) },
	{ PLAIN(holding, gaps) });

static const struct schema remover_schema = SCHEMA_OF(remover,
	{ NESTED(remover, task, FLAT, waiter) },
	{ PLAIN(remover, seconds), .optional = true });

const struct schema object_count_schema = SCHEMA_OF(object_count,
	{ PLAIN(object_count, kind) },
	{ PLAIN(object_count, device) },
	{ NESTED(object_count, owner, STRUCT, owner) },
	{ PLAIN(object_count, count) });

static const struct schema cause_schema = SCHEMA_OF(cause,
	{ PLAIN(cause, kind) },
	{ PLAIN(cause, name) },
	{ PLAIN(cause, pid) },
	{ PLAIN(cause, comm) });

static const struct schema bug_schema = SCHEMA_OF(bug_match,
	{ PLAIN(bug_match, name) },
	{ PLAIN(bug_match, match) },
	{ PLAIN(bug_match, description) },
	{ PLAIN(bug_match, upstream) },
	{ PLAIN(bug_match, patch) });

const struct schema holders_answer_schema = SCHEMA_OF(holders_answer,
	{ NESTED(holders_answer, object, STRUCT, object) },
	{ NESTED(holders_answer, teardown, POINTER, remover) },
	{ NESTED(holders_answer, holding, FLAT, holding) },
	{ NESTED(holders_answer, behind, POINTER, cause), .optional = true },
	{ NESTED(holders_answer, known_bug, POINTER, bug), .optional = true },
	{ PLAIN(holders_answer, traced) },
	{ PLAIN(holders_answer, complete) });

static const struct schema candidate_schema = SCHEMA_OF(candidate,
	{ PLAIN(candidate, subject) },
	{ PLAIN(candidate, version) },
	{ PLAIN(candidate, upstream) },
	{ PLAIN(candidate, commit) },
	{ PLAIN(candidate, named) });

static const struct schema fix_search_schema = SCHEMA_OF(fix_search,
	{ NESTED(fix_search, candidates, LIST, candidate) },
	{ PLAIN(fix_search, left_out) });

const struct schema explanation_schema = SCHEMA_OF(explanation,
	{ PLAIN(explanation, kind) },
	{ PLAIN(explanation, function) },
	{ PLAIN(explanation, inlined) },
	{ PLAIN(explanation, allocated_by) },
	{ PLAIN(explanation, freed_by) },
	{ PLAIN(explanation, device) },
	{ PLAIN(explanation, object) },
	{ PLAIN(explanation, rule) },
	{ PLAIN(explanation, in_scope) },
	{ NESTED(explanation, known_bug, POINTER, bug) },
	{ PLAIN(explanation, holders) },
	{ PLAIN(explanation, usage_count), .optional = true },
	{ PLAIN(explanation, fallout) },
	{ PLAIN(explanation, stack_cut) },
	{ PLAIN(explanation, summary) },
	{ PLAIN(explanation, command) },
	{ PLAIN(explanation, advice) },
	{ PLAIN(explanation, mailing_list) },
	{ PLAIN(explanation, during), .optional = true },
	{ PLAIN(explanation, owner), .optional = true },
	{ PLAIN(explanation, caller), .optional = true },
	{ PLAIN(explanation, kernel), .optional = true },
	{ PLAIN(explanation, distribution), .optional = true },
	{ PLAIN(explanation, vendor_stack), .optional = true },
	{ PLAIN(explanation, cause), .optional = true },
	{ PLAIN(explanation, routine), .optional = true },
	{ PLAIN(explanation, evidence) },
	{ PLAIN(explanation, stack_missing), .optional = true },
	{ PLAIN(explanation, crashed), .optional = true },
	{ NESTED(explanation, fixes, POINTER, fix_search), .optional = true },
	{ PLAIN(explanation, count) });

static const struct schema kernel_report_schema = SCHEMA_OF(explanation,
	{ PLAIN(explanation, kind) },
	{ PLAIN(explanation, function) },
	{ PLAIN(explanation, summary) },
	{ PLAIN(explanation, allocated_by) },
	{ PLAIN(explanation, freed_by) },
	{ NESTED(explanation, known_bug, POINTER, bug) },
	{ PLAIN(explanation, fallout) });

static const struct schema user_schema = SCHEMA_OF(user,
	{ NESTED(user, task, FLAT, task) },
	{ PLAIN(user, function) });

static const struct schema destroyer_schema = SCHEMA_OF(destroyer,
	{ NESTED(destroyer, task, FLAT, task) },
	{ PLAIN(destroyer, finished) });

static const struct schema callback_schema = SCHEMA_OF(callback,
	{ PLAIN(callback, type) },
	{ PLAIN(callback, function) },
	{ PLAIN(callback, offset) });

static const struct schema access_schema = SCHEMA_OF(access,
	{ PLAIN(access, size) },
	{ PLAIN(access, write) },
	{ PLAIN(access, offset) },
	{ PLAIN(access, field) });

static const struct schema injection_schema = SCHEMA_OF(injection,
	{ PLAIN(injection, kind) },
	{ PLAIN(injection, path) },
	{ PLAIN(injection, function), .optional = true },
	{ NESTED(injection, stack, LIST, frame) },
	{ PLAIN(injection, replay) },
	{ NESTED(injection, others, LIST, injection), .optional = true });

static const struct schema unmatched_schema = SCHEMA_OF(unmatched,
	{ PLAIN(unmatched, count) },
	{ NESTED(unmatched, stack, LIST, frame) },
	{ PLAIN(unmatched, through), .optional = true },
	{ PLAIN(unmatched, initial), .optional = true },
	{ PLAIN(unmatched, pid) });

static const struct schema stacks_schema = SCHEMA_OF(finding_stacks,
	{ NESTED(finding_stacks, access, LIST, frame) },
	{ NESTED(finding_stacks, alloc, LIST, frame) },
	{ NESTED(finding_stacks, free, LIST, frame) });

/* "holders" has two forms. Both are read, and the rule decides which one counts. */
const struct schema finding_schema = SCHEMA_OF(finding,
	{ PLAIN(finding, rule) },
	{ PLAIN(finding, time) },
	{ NESTED(finding, at, STRUCT, frame) },
	{ NESTED(finding, task, STRUCT, task) },
	{ NESTED(finding, object, STRUCT, object) },
	{ NESTED(finding, allocated_by, POINTER, pid), .optional = true },
	{ NESTED(finding, freed_by, POINTER, destroyer), .optional = true },
	{ NESTED(finding, stacks, STRUCT, stacks) },
	{ NESTED(finding, history, LIST, moment) },
	{ PLAIN(finding, history_omitted) },
	{ RENAMED("holders", finding, users, LIST, user), .when = is_no_teardown },
	{ NESTED(finding, holding, FLAT, holding), .when = is_teardown },
	{ PLAIN(finding, seconds), .optional = true },
	{ PLAIN(finding, began_before_trace), .optional = true },
	{ PLAIN(finding, ended), .optional = true },
	{ PLAIN(finding, still_linked), .optional = true },
	{ NESTED(finding, callback, POINTER, callback), .optional = true },
	{ PLAIN(finding, count), .optional = true },
	{ PLAIN(finding, growth), .optional = true },
	{ PLAIN(finding, growing_rounds), .optional = true },
	{ PLAIN(finding, unreachable), .optional = true },
	{ PLAIN(finding, kept_by), .optional = true },
	{ PLAIN(finding, outlived_module), .optional = true },
	{ PLAIN(finding, lost_reference), .optional = true },
	{ NESTED(finding, unmatched, LIST, unmatched), .optional = true },
	{ NESTED(finding, changes, LIST, unmatched), .optional = true },
	{ NESTED(finding, access, POINTER, access), .optional = true },
	{ PLAIN(finding, quarantined), .optional = true },
	{ PLAIN(finding, turned_over), .optional = true },
	{ PLAIN(finding, empty_counter), .optional = true },
	{ PLAIN(finding, action) },
	{ PLAIN(finding, would_be) },
	{ PLAIN(finding, waited), .optional = true },
	{ PLAIN(finding, cut_short), .optional = true },
	{ PLAIN(finding, after_loss), .optional = true },
	{ PLAIN(finding, tied_by), .when = is_kernel_report },
	{ NESTED(finding, kernel_report, POINTER, kernel_report), .optional = true },
	{ NESTED(finding, known_bug, POINTER, bug), .optional = true },
	{ NESTED(finding, injected, POINTER, injection), .optional = true },
	{ PLAIN(finding, was_there_before), .optional = true },
	{ PLAIN(finding, section), .optional = true },
	{ PLAIN(finding, key) },
	{ PLAIN(finding, id), .when = is_no_sequel },
	{ PLAIN(finding, builds) });

const struct schema sequel_schema = SCHEMA_OF(finding,
	{ .name = "finding", .offset = offsetof(struct finding, id), .form = FORM_INT },
	{ .name = "", .form = FORM_FLAT, .schema = &finding_schema });

static const struct schema probe_schema = SCHEMA_OF(probe,
	{ PLAIN(probe, function) },
	{ PLAIN(probe, module) },
	{ PLAIN(probe, kind) },
	{ PLAIN(probe, state) },
	{ PLAIN(probe, problem), .optional = true });

static const struct schema hooks_schema = SCHEMA_OF(hooks,
	{ PLAIN(hooks, wait_ms) },
	{ PLAIN(hooks, quarantine) },
	{ PLAIN(hooks, quarantined) },
	{ PLAIN(hooks, quarantined_bytes) },
	{ PLAIN(hooks, leaked_objects) },
	{ PLAIN(hooks, leaked_bytes) });

static const struct schema enforcement_schema = SCHEMA_OF(enforcement,
	{ PLAIN(enforcement, gated) },
	{ PLAIN(enforcement, level) },
	{ PLAIN(enforcement, commands_denied) },
	{ NESTED(enforcement, hooks, POINTER, hooks) });

const struct schema start_schema = SCHEMA_OF(start,
	{ PLAIN(start, time) },
	{ PLAIN(start, schema) },
	{ PLAIN(start, kernel) },
	{ NESTED(start, probes, LIST, probe) },
	{ NESTED(start, enforcement, POINTER, enforcement), .optional = true },
	{ PLAIN(start, continued), .optional = true },
	{ PLAIN(start, findings), .when = is_continued });

const struct schema module_change_schema = SCHEMA_OF(module_change,
	{ PLAIN(module_change, time) },
	{ PLAIN(module_change, name) },
	{ PLAIN(module_change, state) },
	{ NESTED(module_change, probes, LIST, probe), .optional = true });

const struct schema event_schema = SCHEMA_OF(event,
	{ NESTED(event, moment, FLAT, moment) },
	{ PLAIN(event, comm) },
	{ NESTED(event, object, STRUCT, identity) },
	{ NESTED(event, stack, LIST, frame), .optional = true });

const struct schema section_schema = SCHEMA_OF(section,
	{ PLAIN(section, name) },
	{ PLAIN(section, time) });

const struct schema ending_schema = SCHEMA_OF(ending,
	{ PLAIN(ending, time) },
	{ PLAIN(ending, state) },
	{ PLAIN(ending, finding) },
	{ NESTED(ending, object, STRUCT, object) },
	{ PLAIN(ending, seconds) });

static const struct schema place_schema = SCHEMA_OF(place,
	{ NESTED(place, stack, LIST, frame) },
	{ PLAIN(place, holds) },
	{ PLAIN(place, puts) });

static const struct schema watched_schema = SCHEMA_OF(watched,
	{ PLAIN(watched, name) },
	{ PLAIN(watched, holds) },
	{ PLAIN(watched, puts) },
	{ NESTED(watched, places, LIST, place) });

static const struct schema repeat_schema = SCHEMA_OF(repeat,
	{ PLAIN(repeat, id) },
	{ PLAIN(repeat, rule) },
	{ PLAIN(repeat, function) },
	{ PLAIN(repeat, count) });

static const struct schema coverage_schema = SCHEMA_OF(coverage,
	{ PLAIN(coverage, probed) },
	{ PLAIN(coverage, heap) },
	{ PLAIN(coverage, checked) },
	{ PLAIN(coverage, unseen) });

static const struct schema paths_schema = SCHEMA_OF(path_counts,
	{ PLAIN(path_counts, taken) },
	{ PLAIN(path_counts, left) },
	{ PLAIN(path_counts, unrepeated) });

const struct schema summary_schema = SCHEMA_OF(summary,
	{ PLAIN(summary, time) },
	{ PLAIN(summary, created) },
	{ PLAIN(summary, adopted) },
	{ PLAIN(summary, live) },
	{ PLAIN(summary, findings) },
	{ PLAIN(summary, by_rule) },
	{ PLAIN(summary, suppressed) },
	{ PLAIN(summary, stuck) },
	{ PLAIN(summary, actions) },
	{ NESTED(summary, enforcement, POINTER, enforcement), .optional = true },
	{ PLAIN(summary, losses) },
	{ PLAIN(summary, lost) },
	{ PLAIN(summary, complete) },
	{ NESTED(summary, covered, POINTER, coverage), .optional = true },
	{ PLAIN(summary, least_kept), .optional = true },
	{ NESTED(summary, paths, POINTER, paths), .optional = true },
	{ PLAIN(summary, records), .optional = true },
	{ NESTED(summary, netdevs, LIST, watched), .when = is_last },
	{ NESTED(summary, repeats, LIST, repeat), .when = is_last },
	{ PLAIN(summary, command_status), .optional = true });

const struct schema failure_schema = SCHEMA_OF(failure,
	{ PLAIN(failure, message) },
	{ PLAIN(failure, status) });

static const struct schema outcome_schema = SCHEMA_OF(outcome,
	{ PLAIN(outcome, name) },
	{ PLAIN(outcome, ok) },
	{ PLAIN(outcome, problem), .optional = true });

const struct schema diagnosis_schema = SCHEMA_OF(diagnosis,
	{ PLAIN(diagnosis, kernel) },
	{ NESTED(diagnosis, checks, LIST, outcome) },
	{ NESTED(diagnosis, probes, LIST, probe) },
	{ PLAIN(diagnosis, status) });

static const struct schema fix_schema = SCHEMA_OF(fix,
	{ PLAIN(fix, name) },
	{ PLAIN(fix, cures), .optional = true });

const struct schema fix_state_schema = SCHEMA_OF(fix_state,
	{ PLAIN(fix_state, name) },
	{ PLAIN(fix_state, module) },
	{ PLAIN(fix_state, symptom) },
	{ PLAIN(fix_state, origin) },
	{ PLAIN(fix_state, upstream) },
	{ PLAIN(fix_state, state) },
	{ PLAIN(fix_state, module_loaded) },
	{ PLAIN(fix_state, command) });

static const struct schema module_state_schema = SCHEMA_OF(module_state,
	{ PLAIN(module_state, name) },
	{ PLAIN(module_state, state) },
	{ PLAIN(module_state, gates) },
	{ NESTED(module_state, fixes, LIST, fix) },
	{ PLAIN(module_state, version), .optional = true });

static const struct schema checks_schema = SCHEMA_OF(checks,
	{ PLAIN(checks, quarantine_mib) },
	{ PLAIN(checks, quarantined) },
	{ PLAIN(checks, quarantined_bytes) },
	{ PLAIN(checks, passed_over) },
	{ PLAIN(checks, reports) });

const struct schema module_states_schema = SCHEMA_OF(module_states,
	{ NESTED(module_states, modules, LIST, module_state) },
	{ NESTED(module_states, checks, POINTER, checks), .optional = true },
	{ NESTED(module_states, hooks, POINTER, hooks) });

/* clang-format on */
