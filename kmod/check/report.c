// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/mm.h>
#include <linux/pid.h>
#include <linux/sched.h>

#include "blocks.h"
#include "delays.h"
#include "frame_names.h"
#include "ledger.h"
#include "report.h"

#define SITE_BITS 10
#define RULER "==================================================================\n"

unsigned long nr_reports;

/* Keeps the lines of a report together, and guards the rest. */
static DEFINE_RAW_SPINLOCK(lock);
/* The places in the code that have been reported, as an open hash table. */
static unsigned long sites[1 << SITE_BITS];
/* The last objects that were reported, which need no second report if they leave changed. */
static const void *touched[64];
static unsigned int nr_touched;
static struct pid *tracer;

void report_to_tracer(pid_t pid)
{
	struct pid *other = pid ? find_get_pid(pid) : NULL;
	unsigned long flags;

	raw_spin_lock_irqsave(&lock, flags);
	swap(tracer, other);
	memset(sites, 0, sizeof(sites));
	raw_spin_unlock_irqrestore(&lock, flags);
	put_pid(other);
}

/* Returns the site's place, or a vacant one, or NULL if the table is full. */
static unsigned long *place_of(unsigned long site)
{
	unsigned int first = hash_long(site, SITE_BITS), i;

	for (i = 0; i < ARRAY_SIZE(sites); i++) {
		unsigned long *place = &sites[(first + i) % ARRAY_SIZE(sites)];

		if (READ_ONCE(*place) == site || !READ_ONCE(*place))
			return place;
	}
	return NULL;
}

static bool was_touched(const void *object)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(touched); i++)
		if (touched[i] == object)
			return true;
	return false;
}

/* The text lasts until the next call. */
static const char *name_of(unsigned long frame)
{
	static char buffer[KSYM_SYMBOL_LEN];

	return frame_name(frame, buffer);
}

static void print_frames(const unsigned long *frames, unsigned int depth)
{
	while (depth--)
		pr_err(" %s\n", name_of(*frames++));
}

static void print_actor(const char *verb, struct actor actor)
{
	const unsigned long *frames;
	unsigned int depth = stack_frames(actor.stack, &frames);

	if (!depth)
		return;
	pr_err("%s by task %d:\n", verb, actor.pid);
	print_frames(frames, depth);
}

struct offence {
	const char *rule, *verb;
	unsigned long site; /* a return address */
	unsigned long address;
	size_t size;
	bool is_current; /* the current task is doing it now */
};

/* loader/explain/headers.c reads these lines. */
static void print_report(const struct offence *offence, const struct freed_object *entry)
{
	unsigned long frames[MAX_DEPTH];

	pr_err(RULER);
	/* A tracer decides what is a bug: it may have been told to suppress this one. */
	pr_err("%srdmalife_check: %s in %s\n",
	       tracer && pid_has_task(tracer, PIDTYPE_PID) ? "" : "BUG: ", offence->rule,
	       name_of(offence->site));
	if (entry->size)
		pr_err("Stale %s of %zu bytes at offset %lu of the %u at %px\n", offence->verb,
		       offence->size, offence->address - (unsigned long)entry->object, entry->size,
		       entry->object);
	else
		pr_err("Stale %s of the empty counter at %px\n", offence->verb, entry->object);
	if (offence->is_current) {
		pr_err("PID: %d Comm: %s\n", current->pid, current->comm);
		pr_err("Call Trace:\n");
		print_frames(frames, unwind_from(offence->site, frames));
	}
	print_actor("Allocated", entry->maker);
	print_actor("Freed", entry->freer);
	pr_err(RULER);
}

static void report(const struct offence *offence, const struct freed_object *entry)
{
	unsigned long flags, *place;

	if (entry->size && entry->ending < BY_KFREE)
		ledger_tie_to_report((unsigned long)virt_to_page(entry->object),
				     sizeof(struct page), entry->object);
	else
		ledger_tie_to_report((unsigned long)entry->object, entry->size ?: 1, entry->object);
	raw_spin_lock_irqsave(&lock, flags);
	nr_reports++;
	if (offence->is_current && !was_touched(entry->object))
		touched[nr_touched++ % ARRAY_SIZE(touched)] = entry->object;
	place = place_of(offence->site);
	if (place && !*place && (offence->is_current || !was_touched(entry->object))) {
		WRITE_ONCE(*place, offence->site);
		print_report(offence, entry);
	}
	raw_spin_unlock_irqrestore(&lock, flags);
}

static noinline void check_poisoned(unsigned long address, size_t size, bool write,
				    unsigned long caller)
{
	struct offence offence = {
		"use-after-free", write ? "write" : "read", caller, address, size, true
	};
	struct freed_object entry;

	if (poison_find(address, &entry) && is_dead(&entry))
		report(&offence, &entry);
}

void check_access(unsigned long address, size_t size, bool write, unsigned long caller)
{
	if (static_branch_unlikely(&exploring)) {
		blocks_note_access(caller);
		delays_note_access(address, caller);
	}
	if (size && is_poisoned(address))
		check_poisoned(address, size, write, caller);
}

bool check_second_free(const void *object, unsigned long caller)
{
	struct offence offence = {
		"double-destroy", "free", caller, (unsigned long)object, 0, true
	};
	struct freed_object entry;

	if (!is_poisoned(offence.address) || !poison_find(offence.address, &entry))
		return false;
	report(&offence, &entry);
	return true;
}

void report_empty_counter(const char *verb, unsigned long counter, unsigned long caller)
{
	struct offence offence = { strcmp(verb, "put") ? "use-after-free" : "ref-underflow",
				   verb,
				   caller,
				   counter,
				   0,
				   true };

	report(&offence, &(struct freed_object){ .object = (void *)counter });
}

/* Neither the writer nor the place is known, so the report is named after the free. */
void report_change(const struct freed_object *entry)
{
	struct offence offence = { "use-after-free", "change", 0, (unsigned long)entry->object,
				   entry->size };
	const unsigned long *frames;

	offence.site = stack_frames(entry->freer.stack, &frames) ? *frames : _RET_IP_;
	report(&offence, entry);
}
