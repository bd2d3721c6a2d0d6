// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "inspect/verdicts.h"
#include "util/text.h"

/* Old memory can pass for new, if rarely, so one allocation in this many may lack a slot. */
#define LENIENCE 16
#define MAX_MODELS 4
/* Fewer allocations than this may each have a stale pointer by chance. */
#define FEW 8

bool is_leak(const struct verdict *verdict)
{
	return verdict->lost.count || verdict->orphans.count || verdict->growth.rounds;
}

static struct verdict *verdict_on(struct verdicts verdicts, __u64 site)
{
	for_each(verdict, verdicts)
		if (verdict->site->id == site)
			return verdict;
	return NULL;
}

struct tables {
	struct verdicts verdicts;
	struct suspects suspects;
	const struct past *past;
};

static bool cannot_multiply(const struct tables *tables, const struct pointer *pointer)
{
	const struct verdict *holder;

	if (!pointer->in)
		return tables->past->is_old(tables->past->context, pointer->block);
	holder = verdict_on(tables->verdicts, pointer->in->site);
	return (int64_t)pointer->in->record.born < tables->past->baseline || holder->is_bounded;
}

/*
 * The kernel's own record of an area or a packet points to it too, and may well be old. A
 * per-CPU address can be a small number, such as any table of numbers has.
 */
static bool is_slot_for(const struct tables *tables, const struct suspect *suspect,
			const struct pointer *pointer)
{
	enum allocator allocator = suspect->allocation->record.allocator;
	bool is_common = allocator == ALLOCATOR_VMALLOC || allocator == ALLOCATOR_PACKET ||
			 (allocator == ALLOCATOR_PERCPU && !(suspect->allocation->address >> 32));

	return pointer->is_slot && (pointer->in || !is_common) && cannot_multiply(tables, pointer);
}

/* The slots of a table are alike. Stale pointers to an address's earlier objects are not. */
static bool are_alike(const struct pointer *one, const struct pointer *other)
{
	if (one->in && other->in)
		return one->in->site == other->in->site || one->offset == other->offset;
	return one->offset == other->offset &&
	       (one->in || other->in || text_is(one->place, other->place));
}

/* They are in one page or object, or are the same field of two objects. */
static bool are_close(const struct pointer *one, const struct pointer *other)
{
	return one->in || other->in || one->block == other->block ||
	       (one->block_size && one->address - one->block == other->address - other->block);
}

static bool has_slot_like(const struct tables *tables, const struct suspect *suspect,
			  const struct pointer *model, bool only_close)
{
	for_each(pointer, suspect->pointers)
		if (is_slot_for(tables, suspect, pointer) && are_alike(pointer, model) &&
		    (!only_close || are_close(pointer, model)))
			return true;
	return false;
}

static const struct suspect *suspect_of(const struct tables *tables,
					const struct live_allocation *one)
{
	return suspect_at(tables->suspects, one->address);
}

static bool have_slots(const struct tables *tables, struct live_allocations newer, bool only_close)
{
	size_t allowed = newer.count / LENIENCE;

	for (size_t i = 0; i <= allowed && i < MAX_MODELS; i++) {
		for_each(model, suspect_of(tables, &newer.all[i])->pointers) {
			size_t without = 0;

			for_each(one, newer)
				without += !has_slot_like(tables, suspect_of(tables, one), model,
							  only_close);
			if (without <= allowed)
				return true;
		}
	}
	return false;
}

static bool are_linked(const struct tables *tables, struct live_allocations newer)
{
	for_each(one, newer)
		for_each(pointer, suspect_of(tables, one)->pointers)
			if (pointer->is_link)
				return true;
	return false;
}

/*
 * What is also on a list may be in a ring only as a descriptor, and then its slot says nothing of
 * the one that it has replaced. That may be older than the trace, and must have been freed.
 */
static bool is_in_table(const struct tables *tables, const struct verdict *verdict)
{
	struct live_allocations newer = born_since(verdict->site->live, tables->past->baseline);
	const struct past *past = tables->past;
	bool is_renewed = past->frees_like(past->context, newer.all) >= verdict->growth.total;

	return have_slots(tables, newer, !is_renewed && newer.count < FEW) &&
	       (is_renewed || !are_linked(tables, newer));
}

void excuse_tables(struct verdicts verdicts, struct suspects suspects, const struct past *past)
{
	struct tables tables = { verdicts, suspects, past };
	bool changed = true;

	for_each(verdict, verdicts)
		verdict->is_bounded = !is_leak(verdict);
	while (changed) {
		changed = false;
		for_each(verdict, verdicts) {
			if (!verdict->growth.rounds || verdict->lost.count ||
			    !is_in_table(&tables, verdict))
				continue;
			verdict->growth = (struct growth){};
			verdict->is_bounded = changed = true;
		}
	}
}

static const struct verdict *head_of(const struct verdict *verdict)
{
	return verdict->part_of ? head_of(verdict->part_of) : verdict;
}

/* Neighbours on a list are two leaks. They are of one type, which the list's head is not. */
static bool is_owners(const struct pointer *pointer, const struct suspect *suspect)
{
	if (!pointer->in || !pointer->is_link)
		return pointer->in;
	return pointer->in->record.size != suspect->allocation->record.size &&
	       pointer->address - pointer->in->address - pointer->offset > sizeof(__u64);
}

static const struct verdict *holder_at_one_remove(struct kmem *kmem, struct verdicts verdicts,
						  const struct verdict *verdict,
						  const struct suspect *suspect)
{
	for_each(other, verdicts) {
		struct live_allocations live = other->site->live;

		if (!is_leak(other) || head_of(other) == verdict)
			continue;
		for (size_t age = 1; age <= MAX_MODELS && age <= live.count; age++)
			if (leads_to(kmem, &live.all[live.count - age], suspect))
				return other;
	}
	return NULL;
}

static const struct verdict *holder_of(struct kmem *kmem, struct verdicts verdicts,
				       struct suspects suspects, const struct verdict *verdict)
{
	struct live_allocations leaked = verdict->lost.count	? verdict->lost :
					 verdict->orphans.count ? verdict->orphans :
								  verdict->site->live;
	const struct suspect *newest = suspect_at(suspects, leaked.all[leaked.count - 1].address);
	const struct verdict *best = NULL;
	long long nearest = 0;

	if (!newest)
		return NULL;
	/* Other leaks may have stale pointers to its address. Its own holder was made with it. */
	for_each(pointer, newest->pointers) {
		const struct verdict *holder =
			is_owners(pointer, newest) ? verdict_on(verdicts, pointer->in->site) : NULL;
		long long apart;

		if (!holder || !is_leak(holder) || head_of(holder) == verdict)
			continue;
		apart = llabs(
			(long long)(pointer->in->record.born - newest->allocation->record.born));
		if (!best || apart < nearest) {
			best = holder;
			nearest = apart;
		}
	}
	return best ?: holder_at_one_remove(kmem, verdicts, verdict, newest);
}

static __u64 last_birth(const struct verdict *verdict)
{
	return verdict->site->live.all[verdict->site->live.count - 1].record.born;
}

/* Where an object and its parts point to each other, the object was made first. */
void group_leaks(struct kmem *kmem, struct verdicts verdicts, struct suspects suspects)
{
	for (int pass = 0; pass < 2; pass++) {
		for_each(verdict, verdicts) {
			const struct verdict *holder =
				is_leak(verdict) && !verdict->part_of ?
					holder_of(kmem, verdicts, suspects, verdict) :
					NULL;

			if (holder && (pass || last_birth(holder) < last_birth(verdict)))
				verdict->part_of = holder;
		}
	}
	for_each(verdict, verdicts)
		if (verdict->part_of)
			verdict->part_of = head_of(verdict);
}
