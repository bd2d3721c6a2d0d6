// SPDX-License-Identifier: GPL-2.0
#include "explain/causes.h"
#include "explain/classify.h"
#include "explain/distributions.h"
#include "explain/known_bugs.h"
#include "explain/next_step.h"
#include "explain/vocabulary.h"
#include "explain/wording.h"
#include "kinds/kind.h"
#include "model/names.h"
#include "util/text.h"

static bool in_scope(const struct facts *facts)
{
	const struct log_report *report = facts->report;

	return report->known_as_rdma || report->is_incident ||
	       is_kind(facts, "rdmalife checked netdev-wait cm-wait") || is_rdma(&facts->stack) ||
	       (report->story && !report->foreign) || facts->warning || is_rdma(&report->blocker) ||
	       is_rdma(&report->alloc) || is_rdma(&report->free) || runs_rdma_work(facts) ||
	       (!facts->stack.count && report->rdma_lock) ||
	       (ran_unloaded_code(facts) &&
		(is_rdma_module(report->unloaded) || is_rdma_user(report->unloaded)));
}

/* The kind whose teardown is the innermost on the stack, by one of the descriptors' two lists. */
static const char *first_teardown(const struct log_stack *stack, bool by_second_list)
{
	for (unsigned int i = 0; i < stack->count; i++)
		for (int kind = 0; kind < NR_KINDS; kind++)
			if (is_listed(by_second_list ? kinds[kind]->also_torn_down_in :
						       kinds[kind]->torn_down_in,
				      stack->frames[i].function))
				return kind_name(kind);
	return NULL;
}

static const char *torn_down(const struct log_stack *stack)
{
	return first_teardown(stack, false) ?: first_teardown(stack, true);
}

/*
 * The innermost teardown, by either list. A device's calls too much else to say what went wrong,
 * and so does a uverbs file's once it is destroying one of its objects.
 */
static const char *destroyed_in(const struct log_stack *stack)
{
	for (unsigned int i = 0; i < stack->count; i++) {
		if (text_is(stack->frames[i].function, "uverbs_destroy_uobject"))
			break;
		for (int kind = 0; kind < NR_KINDS; kind++)
			if (is_listed(kinds[kind]->torn_down_in, stack->frames[i].function) ||
			    is_listed(kinds[kind]->also_torn_down_in, stack->frames[i].function))
				return kinds[kind]->is_device ? NULL : kind_name(kind);
	}
	return NULL;
}

static const char *object_made_in(const char *function)
{
	for (int kind = 0; kind < NR_KINDS; kind++)
		if (is_listed(kinds[kind]->made_in, function))
			return kind_name(kind);
	return NULL;
}

static const char *known_name(const char *name, const char *(*name_of)(unsigned int),
			      unsigned int count)
{
	unsigned int number = number_of(name, name_of, count);

	return number < count ? name_of(number) : NULL;
}

/* The allocation decides, whatever the stack of the access passes through. */
static const char *object_of(const struct facts *facts)
{
	if (is_kind(facts, "rdmalife") || *facts->report->object)
		return known_name(facts->report->object, kind_name, NR_KINDS);
	if (is_kind(facts, "netdev-wait"))
		return "net_device";
	if (facts->cause == CAUSE_SLOW)
		return slow_work_on(&facts->stack)->object;
	if (facts->made_in)
		return object_made_in(facts->made_in);
	if (facts->report->fault == FAULT_NULL &&
	    is_listed("dev_put dev_hold", facts->inlined ?: ""))
		return "net_device";
	if (facts->warning)
		return facts->warning->object;
	if (facts->cause == CAUSE_PEER_MEMORY)
		return "mr";
	return is_hang(facts) ? torn_down(&facts->stack) : NULL;
}

static const char *rule_of(const struct facts *facts, const char *object)
{
	const struct log_report *report = facts->report;

	if (is_kind(facts, "rdmalife checked") || *report->rule)
		return known_name(report->rule, rule_name, NR_RULES);
	if (facts->warning)
		return facts->warning->rule;
	if (is_kind(facts, "netdev-wait") && report->has_count && report->usage_count < 0)
		return "ref-underflow";
	if (is_kind(facts, "netdev-wait cm-wait") || facts->ulp ||
	    (is_hang(facts) && torn_down(&facts->stack)))
		return "stuck-teardown";
	if (report->fault == FAULT_FREED_TWICE &&
	    traits_of(number_of(object, kind_name, NR_KINDS)) & TRAIT_ONE_DESTROYER)
		return "double-destroy";
	if (report->fault == FAULT_FREED || report->fault == FAULT_FREED_TWICE)
		return "use-after-free";
	return report->fault == FAULT_NULL && object ? "null-object" : NULL;
}

/* Whether the function to blame is the RDMA stack's own, and not a helper that the stack called. */
static bool is_own(const struct facts *facts)
{
	const char *insider = first_insider(&facts->stack);

	return !facts->function || text_is(insider, facts->function) ||
	       text_is(insider, facts->inlined) || is_plumbing(insider);
}

static void add_verdict(struct pool *pool, struct explanation *answer, const struct facts *facts)
{
	const struct bug_mark *same = NULL;

	if (!facts->cause)
		answer->known_bug = known_bug_of_report(pool, facts, &same);
	answer->object = object_of(facts) ?: same ? same->object : NULL;
	answer->rule = same && same->rule ? same->rule : rule_of(facts, answer->object);
	if (!is_hang(facts) && !facts->made_in && !is_kind(facts, "rdmalife")) {
		answer->during = destroyed_in(&facts->stack) ?: torn_down(&facts->stack);
		if (!answer->object && !text_is(answer->rule, "leak") && !is_other_check(facts))
			answer->object =
				destroyed_in(&facts->report->free) ?: destroyed_in(&facts->stack);
	}
	if (facts->warning || facts->report->story)
		answer->caller = pool_text(pool, first_outsider(&facts->stack));
	else if (!is_own(facts))
		answer->caller = pool_text(pool, first_insider(&facts->stack));
}

/* The innermost functions that are particular to the report, and so may be in the subject of its
 * fix. */
static void add_names(struct pool *pool, struct explanation *answer, const struct log_stack *stack,
		      unsigned int most)
{
	for (unsigned int i = 0; i < stack->count && most; i++) {
		const struct log_frame *frame = &stack->frames[i];

		if (*frame->module)
			texts_add_once(pool, &answer->modules, frame->module);
		if (is_plumbing(frame->function) ||
		    !(*frame->module || frame->rdma || is_rdma_function(frame->function)))
			continue;
		texts_add_once(pool, &answer->functions, frame->function);
		most -= !frame->inlined;
	}
}

static void add_evidence(struct pool *pool, struct explanation *answer, const struct facts *facts)
{
	const struct incident *incident = facts->incident;

	for (unsigned int i = 0; i < nr_quotes_of(facts); i++)
		texts_add_once(pool, &answer->evidence, incident->quotes[i].text);
	if (incident && !answer->device && (facts->cause || facts->report->is_incident))
		answer->device =
			pool_text(pool, *incident->device ? incident->device : incident->pci);
}

struct explanation classify(struct pool *pool, const struct log_report *report)
{
	return classify_in_log(pool, report, (struct boot_facts){}, NULL);
}

struct explanation classify_in_log(struct pool *pool, const struct log_report *report,
				   struct boot_facts boot, const struct incident *incident)
{
	struct facts facts = { .report = report, .boot = boot, .incident = incident };
	struct explanation answer;

	gather_facts(&facts);
	find_cause(&facts, in_scope(&facts));
	answer = (struct explanation){
		.kind = report->kind,
		.function = pool_text(pool, facts.function),
		.inlined = facts.inlined != facts.function ? pool_text(pool, facts.inlined) : NULL,
		.allocated_by = pool_text(pool, first_culprit(&report->alloc, false)),
		.freed_by = pool_text(pool, facts.freed_in),
		.owner = pool_text(pool, report->owner),
		.kernel = pool_text(pool, facts.release),
		.distribution = distribution_of(facts.release)->name,
		.vendor_stack = boot.vendor,
		.cause = cause_name(facts.cause),
		.stack_missing = lacks_stack(&facts),
		.device = pool_text(pool, report->device),
		.in_scope = in_scope(&facts) || (facts.incident && lacks_stack(&facts)),
		.usage_count = { report->has_count, report->usage_count },
		.fallout = report->fallout || follows_panic(&facts),
		.stack_cut = report->too_deep,
		.count = 1,
	};
	if (answer.in_scope)
		add_verdict(pool, &answer, &facts);
	for (unsigned int i = 0; i < report->nr_tracked; i++)
		texts_add_once(pool, &answer.holders, first_culprit(&report->tracked[i], false));
	texts_add_once(pool, &answer.holders, report->lock_holder);
	texts_add_once(pool, &answer.functions, facts.function);
	add_names(pool, &answer, &facts.stack, 4);
	add_names(pool, &answer, &report->alloc, 1);
	add_names(pool, &answer, &report->free, 2);
	add_evidence(pool, &answer, &facts);
	answer.summary = summary_of(pool, &answer, &facts);
	if (answer.in_scope || facts.cause)
		add_next_step(pool, &answer, &facts);
	return answer;
}
