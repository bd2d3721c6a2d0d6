// SPDX-License-Identifier: GPL-2.0
#include "explain/facts.h"
#include "explain/vocabulary.h"
#include "util/text.h"

/* A report any later than this after a panic is from another boot. */
#define PANIC_SECONDS 10

bool is_kind(const struct facts *facts, const char *list)
{
	return is_listed(list, facts->report->kind);
}

const char *first_culprit(const struct log_stack *stack, bool or_inlined)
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

bool passes_through(const struct log_stack *stack, const char *functions)
{
	for (unsigned int i = 0; i < stack->count; i++)
		if (is_listed(functions, stack->frames[i].function))
			return true;
	return false;
}

bool is_hang(const struct facts *facts)
{
	return facts->report->fault == FAULT_HANG ||
	       (is_kind(facts, "trace") && !facts->report->place.count && facts->stack.count &&
		(is_sleep(facts->stack.frames->function) ||
		 is_mostly_waiting(facts->stack.frames->function)));
}

bool is_other_check(const struct facts *facts)
{
	return facts->report->fault == FAULT_LOCKING || facts->report->complaint;
}

bool ran_unloaded_code(const struct facts *facts)
{
	return facts->report->jumped_among_modules && *facts->report->unloaded &&
	       is_kind(facts, "page-fault oops");
}

bool is_cut_short(const struct facts *facts)
{
	const struct log_report *report = facts->report;

	return !report->access.count && !report->alloc.count;
}

bool lacks_stack(const struct facts *facts)
{
	/* No unwinder gets out of code that has gone, so there is no more to paste. */
	return is_cut_short(facts) && !ran_unloaded_code(facts) &&
	       !is_kind(facts, "message netdev-wait cm-wait rdmalife");
}

bool follows_panic(const struct facts *facts)
{
	double since = facts->report->time - facts->boot.crash_time;

	return facts->boot.crash_time && since > 0 && since < PANIC_SECONDS &&
	       !is_kind(facts, "trace");
}

unsigned int nr_quotes_of(const struct facts *facts)
{
	const struct incident *incident = facts->incident;
	unsigned int count = 0;

	while (incident && count < incident->nr_quotes &&
	       (facts->report->is_incident ||
		incident->quotes[count].line <= facts->report->position))
		count++;
	return count;
}

const char *first_insider(const struct log_stack *stack)
{
	for (unsigned int i = 0; i < stack->count; i++)
		if (stack->frames[i].rdma || is_rdma_function(stack->frames[i].function))
			return stack->frames[i].function;
	return NULL;
}

bool is_rdma(const struct log_stack *stack)
{
	return first_insider(stack);
}

bool runs_rdma_work(const struct facts *facts)
{
	const struct log_report *report = facts->report;

	if (report->foreign)
		return is_rdma_function(report->worker);
	/* A fault in an interrupt is not the task's, but a soft lockup is. */
	return (report->rdma_worker || is_rdma_function(report->worker)) &&
	       (report->complaint || !has_frame(&facts->stack, is_interrupt_entry));
}

static void add_frames(struct log_stack *to, const struct log_stack *from)
{
	for (unsigned int i = 0; i < from->count && to->count < MAX_LOG_FRAMES; i++)
		to->frames[to->count++] = from->frames[i];
}

bool has_frame(const struct log_stack *stack, bool (*is_wanted)(const char *function))
{
	for (unsigned int i = 0; i < stack->count; i++)
		if (is_wanted(stack->frames[i].function))
			return true;
	return false;
}

/* With RDMA built in, frames have no module, and the core is known only by its prefixes. */
static bool is_in_core(const struct log_frame *frame)
{
	return *frame->module ?
		       is_core_module(frame->module) :
		       is_listed(
			       "ib_* __ib_* _ib_* rdma_* __rdma_* uverbs_* __uverbs_* cma_* ucma_* cm_*",
			       frame->function);
}

const char *first_outsider(const struct log_stack *stack)
{
	for (unsigned int i = 1; i < stack->count; i++) {
		const struct log_frame *frame = &stack->frames[i];

		if (is_in_core(frame - 1) && !is_in_core(frame) && !is_plumbing(frame->function) &&
		    (*frame->module || frame->rdma || is_rdma_function(frame->function)))
			return frame->function;
	}
	return NULL;
}

static const char *first_module(const struct log_stack *stack)
{
	for (unsigned int i = 0; i < stack->count; i++) {
		const struct log_frame *frame = &stack->frames[i];
		const char *module =
			*frame->module ? frame->module : outlying_module_of(frame->function);

		if (module && !is_core_module(module))
			return module;
	}
	return NULL;
}

static const char *first_freer(const struct log_stack *stack)
{
	for (unsigned int i = 0; i < stack->count; i++)
		if (!is_plumbing(stack->frames[i].function) &&
		    !is_release(stack->frames[i].function) && !stack->frames[i].inlined)
			return stack->frames[i].function;
	return first_culprit(stack, false);
}

static void find_freer(struct facts *facts)
{
	facts->freed_in = first_freer(&facts->report->free);
	if (facts->freed_in && is_deferred_free(facts->freed_in))
		facts->freed_in = first_freer(&facts->report->queued) ?: facts->freed_in;
}

static void find_warning(struct facts *facts)
{
	const struct log_stack *place = &facts->report->place;

	if (is_other_check(facts))
		return;
	for (unsigned int i = 0; is_kind(facts, "warning") && !facts->warning && i < place->count;
	     i++)
		facts->warning = core_warning_in(place->frames[i].function);
}

void gather_facts(struct facts *facts)
{
	const struct log_report *report = facts->report;
	const struct log_stack *place = &report->place;

	facts->made_in = first_culprit(&report->alloc, true);
	facts->module = first_module(place)		      ?:
				first_module(&report->access) ?:
								first_module(&report->alloc);
	find_freer(facts);
	find_warning(facts);
	facts->release = *report->release ? report->release : facts->boot.release;
	/* Poison is found when the object is next allocated, by a task that has no part in it. */
	if (is_kind(facts, "slub") &&
	    (report->fault == FAULT_FREED ||
	     passes_through(&report->access,
			    "alloc_debug_processing ___slab_alloc validate_slab*")))
		return;
	/*
	 * A sanitizer's header repeats a frame of its trace, and may give an inlined one as if it
	 * were not.
	 */
	if (!is_kind(facts, "kasan kfence checked") ||
	    !passes_through(&report->access, place->frames->function))
		add_frames(&facts->stack, place);
	add_frames(&facts->stack, is_kind(facts, "kmemleak") ? &report->alloc : &report->access);
	if (is_hang(facts))
		facts->ulp = ulp_teardown_on(&facts->stack);
	if (report->wild_jump)
		return;
	facts->function = first_culprit(&facts->stack, false) ?:
				  place->count		      ? place->frames->function :
								NULL;
	facts->inlined = first_culprit(&facts->stack, true);
}
