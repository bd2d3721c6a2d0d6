// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "findings/names.h"
#include "lifetime.h"
#include "logs/classify.h"
#include "logs/known_bugs.h"
#include "logs/vocabulary.h"
#include "logs/wording.h"

struct facts {
	const struct log_report *report;
	/* The instruction pointer's frames, and then the trace. */
	struct log_stack stack;
	const char *function, *inlined, *made_in;
};

static bool is_kind(const struct facts *facts, const char *kinds)
{
	return is_listed(kinds, facts->report->kind);
}

/* The innermost frame that is to blame. One that was inlined is, if "or_inlined" or if no other is.
 */
static const char *first_culprit(const struct log_stack *stack, bool or_inlined)
{
	const char *inlined = NULL;

	for (unsigned int i = 0; i < stack->count; i++) {
		const struct log_frame *frame = &stack->frames[i];

		if (is_plumbing(frame->function))
			continue;
		if (!frame->inlined || or_inlined)
			return frame->function;
		inlined = inlined ?: frame->function;
	}
	return inlined;
}

static bool passes_through(const struct log_stack *stack, const char *functions)
{
	for (unsigned int i = 0; i < stack->count; i++)
		if (is_listed(functions, stack->frames[i].function))
			return true;
	return false;
}

static bool is_rdma(const struct log_stack *stack)
{
	for (unsigned int i = 0; i < stack->count; i++)
		if (stack->frames[i].rdma || is_rdma_function(stack->frames[i].function))
			return true;
	return false;
}

static void add_frames(struct log_stack *to, const struct log_stack *from)
{
	for (unsigned int i = 0; i < from->count && to->count < MAX_LOG_FRAMES; i++)
		to->frames[to->count++] = from->frames[i];
}

static void gather(struct facts *facts)
{
	const struct log_report *report = facts->report;
	const struct log_stack *place = &report->place;

	facts->made_in = first_culprit(&report->alloc, true);
	/* Poison is found when the object is next allocated, by a task that has no part in it. */
	if (is_kind(facts, "slub") && report->fault != FAULT_FREED_TWICE)
		return;
	/* A sanitizer's header repeats a frame of its trace, and may give an inlined one as if it
	 * were not. */
	if (!is_kind(facts, "kasan kfence") || !report->access.count)
		add_frames(&facts->stack, place);
	add_frames(&facts->stack, &report->access);
	if (report->wild_jump)
		return;
	facts->function = first_culprit(&facts->stack, false) ?:
				  place->count		      ? place->frames->function :
								NULL;
	facts->inlined = first_culprit(&facts->stack, true);
}

static bool in_scope(const struct facts *facts)
{
	const struct log_report *report = facts->report;

	return is_kind(facts, "rdmalife netdev-wait cm-wait") || is_rdma(&facts->stack) ||
	       is_rdma(&report->alloc) || is_rdma(&report->free) ||
	       (facts->stack.count && is_rdma_function(report->worker));
}

enum likeness {
	UNLIKE,
	RESEMBLES,
	MATCHES
};

static enum likeness compare(const struct facts *facts, const struct known_bug *bug)
{
	const struct log_report *report = facts->report;

	if (!passes_through(&facts->stack, bug->sign) && !is_listed(bug->sign, report->worker))
		return UNLIKE;
	if (report->fault != bug->fault &&
	    (report->fault != FAULT_UNKNOWN || !is_kind(facts, "gpf trace oops")))
		return UNLIKE;
	if (bug->common_sign && !facts->made_in)
		return UNLIKE;
	/* rdmalife sees an object a call or two after its allocation. */
	if (bug->made_in && facts->made_in && !is_listed(bug->made_in, facts->made_in) &&
	    !(is_kind(facts, "rdmalife") && passes_through(&report->alloc, bug->made_in)))
		return UNLIKE;
	if (report->fault != bug->fault || (bug->made_in && !facts->made_in) ||
	    (bug->at && !is_listed(bug->at, facts->function ?: "")) ||
	    (bug->through && !passes_through(&facts->stack, bug->through)) ||
	    (bug->freed_through && !passes_through(&report->free, bug->freed_through)))
		return RESEMBLES;
	return MATCHES;
}

static const struct known_bug *find_bug(const struct facts *facts, enum likeness likeness)
{
	for (const struct known_bug *bug = known_bugs; bug->name; bug++)
		if (compare(facts, bug) == likeness)
			return bug;
	return NULL;
}

static const char *torn_down(const struct facts *facts)
{
	const struct log_stack *stack = &facts->stack;
	const char *object = NULL;

	if (facts->report->fault != FAULT_HANG &&
	    !(is_kind(facts, "trace") && stack->count && is_sleep(stack->frames->function)))
		return NULL;
	for (unsigned int i = 0; i < stack->count && !object; i++)
		object = object_torn_down_in(stack->frames[i].function);
	return object;
}

static const char *known_name(const char *name, const char *(*name_of)(unsigned int),
			      unsigned int count)
{
	while (count--)
		if (!strcmp(name, name_of(count)))
			return name_of(count);
	return NULL;
}

/* The allocation decides, whatever the stack of the access passes through. */
static const char *object_of(const struct facts *facts)
{
	if (is_kind(facts, "rdmalife"))
		return known_name(facts->report->object, kind_name, NR_KINDS);
	if (is_kind(facts, "netdev-wait"))
		return "net_device";
	if (facts->made_in)
		return object_made_in(facts->made_in);
	if (facts->report->fault == FAULT_NULL &&
	    is_listed("dev_put dev_hold", facts->inlined ?: ""))
		return "net_device";
	return torn_down(facts);
}

static const char *rule_of(const struct facts *facts, const char *object)
{
	const struct log_report *report = facts->report;

	if (is_kind(facts, "rdmalife"))
		return known_name(report->rule, rule_name, NR_RULES);
	if (is_kind(facts, "netdev-wait") && report->has_count && report->usage_count < 0)
		return "ref-underflow";
	if (is_kind(facts, "netdev-wait cm-wait") || torn_down(facts))
		return "stuck-teardown";
	if (report->fault == FAULT_FREED_TWICE && object && !strcmp(object, "cm_id"))
		return "double-destroy";
	if (report->fault == FAULT_FREED || report->fault == FAULT_FREED_TWICE)
		return "use-after-free";
	return report->fault == FAULT_NULL && object ? "null-object" : NULL;
}

static json_object *describe_bug(const struct known_bug *bug, bool matches)
{
	json_object *object = new_object();

	set_text(object, "name", bug->name);
	set_text(object, "match", matches ? "matches" : "resembles");
	set_text(object, "description", bug->what);
	set_text(object, "upstream", bug->upstream);
	set_text(object, "patch", bug->patch);
	return object;
}

static void add_verdict(json_object *answer, const struct facts *facts)
{
	const struct known_bug *same = find_bug(facts, MATCHES),
			       *like = same ?: find_bug(facts, RESEMBLES);
	const char *object = object_of(facts) ?: same ? same->object : NULL;

	set_text(answer, "object", object);
	set_text(answer, "rule", same && same->rule ? same->rule : rule_of(facts, object));
	if (like)
		set(answer, "known_bug", describe_bug(like, same));
}

json_object *classify(const struct log_report *report)
{
	json_object *answer = record_new("explanation"), *holders = new_array();
	struct facts facts = { .report = report };

	gather(&facts);
	set_text(answer, "kind", report->kind);
	set_text(answer, "function", facts.function);
	set_text(answer, "inlined", facts.inlined != facts.function ? facts.inlined : NULL);
	set_text(answer, "allocated_by", first_culprit(&report->alloc, false));
	set_text(answer, "freed_by", first_culprit(&report->free, false));
	set_text(answer, "device", report->device);
	set(answer, "object", NULL);
	set(answer, "rule", NULL);
	set_bool(answer, "in_scope", in_scope(&facts));
	set(answer, "known_bug", NULL);
	if (get_bool(answer, "in_scope"))
		add_verdict(answer, &facts);

	for (unsigned int i = 0; i < report->nr_tracked; i++)
		if (first_culprit(&report->tracked[i], false))
			append_text(holders, first_culprit(&report->tracked[i], false));
	set(answer, "holders", holders);
	if (report->has_count)
		set_int(answer, "usage_count", report->usage_count);
	set_bool(answer, "fallout", report->fallout);
	set_bool(answer, "stack_cut", report->too_deep);
	add_wording(answer, report);
	return answer;
}
