// SPDX-License-Identifier: GPL-2.0
/* The lines that begin and end the stacks within a report. */
#include <stdlib.h>
#include <string.h>

#include "explain/markers.h"
#include "explain/vocabulary.h"
#include "util/text.h"

/* The instruction pointer's frame comes within this many words of its label. */
#define PLACE_WORDS 5
/* The stack of a lock's owner comes within this many words of its name. */
#define BLOCKER_WORDS 40
/* The registers between an instruction pointer and its stack take fewer lines than this. */
#define REGISTER_LINES 24

static unsigned int on_tracked(struct reader *reader)
{
	struct log_report *report = &reader->report;

	if (report_is(reader, "netdev-wait"))
		reader->section = report->nr_tracked < MAX_TRACKED ?
					  &report->tracked[report->nr_tracked++] :
					  NULL;
	return 1;
}

/* From a patch that syzbot's kernels have carried: "Call trace for eth0@ffff888 +1 at". */
static unsigned int on_counted(struct reader *reader)
{
	if (words_find(&reader->words, 5, "+*"))
		return on_tracked(reader);
	reader->section = NULL;
	return 1;
}

/* Whether a stack that comes now is not the open report's. */
static bool is_new_stack(const struct reader *reader)
{
	if (reader->aftermath)
		return false;
	return !reader->report.kind || reader->had_trace ||
	       report_is(reader, "netdev-wait cm-wait message kmemleak") ||
	       (reader->report.access.count && !report_is(reader, "kfence warning"));
}

static unsigned int on_trace(struct reader *reader)
{
	if (reader->blocker_may_follow && reader->idle < BLOCKER_WORDS) {
		reader->blocker_may_follow = false;
		reader->section = &reader->report.blocker;
		return 1;
	}
	if (is_new_stack(reader))
		begin_report(reader, "trace", FAULT_UNKNOWN);
	if (report_is(reader, "trace") && !reader->report.place.count &&
	    line_at(&reader->words, 0) - reader->stray_line < REGISTER_LINES)
		push_frame(reader, &reader->report.place, &reader->stray);
	*reader->stray.function = '\0';
	reader->section = reader->report.access.count ? NULL : &reader->report.access;
	reader->had_trace = true;
	return 1;
}

/* "Workqueue: QUEUE FUNCTION [MODULE]" */
static unsigned int on_workqueue(struct reader *reader)
{
	const struct words *words = &reader->words;
	char owner[MAX_NAME];
	unsigned int index;
	const char *last;

	/* The function of a work item that was freed says more than that of the task's. */
	if (reader->blocker_may_follow || (in_header(reader) && reader->report.foreign))
		return 1;
	if (is_new_stack(reader))
		begin_report(reader, "trace", FAULT_UNKNOWN);
	/* The queue's name is empty once the work item is corrupt, and then comes last. */
	index = is_listed("[* (*", word_at(words, 2)) ? 1 : 2;
	copy_name(reader->report.worker, word_at(words, index), ".+");
	last = word_at(words, index + 1);
	copy_name(owner, last + !!*last, "])");
	reader->report.rdma_worker =
		(*last == '[' && (is_rdma_module(owner) || is_rdma_user(owner))) ||
		(*last == '(' && is_rdma_function(owner));
	return 1;
}

static unsigned int on_proc_stack(struct reader *reader)
{
	if (!report_is(reader, "stack") || !reader->section) {
		begin_report(reader, "stack", FAULT_HANG);
		reader->section = &reader->report.access;
		reader->had_trace = true;
	}
	return 1;
}

/*
 * Old kernels end a saved stack with an entry of all ones. It is that of /proc/PID/stack unless it
 * starts in an allocator or a detector, as kmemleak's does.
 */
static unsigned int on_saved_stack_end(struct reader *reader)
{
	struct log_report *report = &reader->report;

	if (!report_is(reader, "trace") || reader->had_trace || report->place.count)
		return 2;
	if (report->access.count && !is_plumbing(report->access.frames->function)) {
		report->kind = "stack";
		report->fault = FAULT_HANG;
	}
	reader_end_report(reader);
	return 2;
}

/* Several tasks' stacks come one after the other. */
static unsigned int on_first_frame(struct reader *reader)
{
	struct log_frame frame;

	if (words_frame(&reader->words, 0, &frame) || words_frame(&reader->words, 1, &frame))
		reader_end_report(reader);
	return 0;
}

/*
 * After a report's stack, an instruction pointer is that of a report whose header is missing,
 * unless it is part of the stack or repeats the last report's, as the end of an oops does.
 */
static unsigned int on_stray_place(struct reader *reader)
{
	struct log_frame frame;

	for (unsigned int i = 1; i < PLACE_WORDS; i++) {
		unsigned int used = words_frame(&reader->words, i, &frame);

		if (!used)
			continue;
		if (strcmp(reader->report.place.frames->function, frame.function) != 0) {
			reader->stray = frame;
			reader->stray_line = line_at(&reader->words, 0);
		}
		return i + used;
	}
	return 1;
}

/* The frame at that index ends an oops. Returns 0 unless that oops has lost its header. */
static unsigned int take_tail_of_oops(struct reader *reader, unsigned int index)
{
	struct log_report *report = &reader->report;
	struct log_frame frame;
	unsigned int used = words_frame(&reader->words, index, &frame);

	if (!used || reader->aftermath ||
	    (report->kind ? !report_is(reader, "trace") || report->place.count :
			    reader->had_report))
		return 0;
	begin_if_needed(reader);
	push_frame(reader, &report->place, &frame);
	infer_header(reader);
	if (report_is(reader, "trace"))
		report->kind = "oops";
	reader_end_report(reader);
	return index + used;
}

/*
 * On older kernels, x86's __die() ends with the instruction and stack pointers. A dump of the
 * registers differs from that by a segment before each.
 */
static bool is_oops_summary(const struct words *words)
{
	unsigned int at = words_find(words, 5, "RSP:");

	return words_are(words, 0, "RIP*") && !words_are(words, 1, "0010:*") &&
	       (at ? words_are(words, at + 1, "ffff*") : words_find(words, 5, "RSP <ffff*"));
}

static unsigned int on_place(struct reader *reader)
{
	const struct words *words = &reader->words;
	struct log_report *report = &reader->report;
	unsigned int used = is_oops_summary(words) ?
				    take_tail_of_oops(reader, 1 + words_are(words, 1, "[<*")) :
				    0;

	if (used)
		return used;
	if (words_are(words, 1, "0033:*") || words_are(words, 1, "0023:*")) {
		reader->section = NULL;
		return 2;
	}
	if (words_are(words, 0, "[exception"))
		report->access.count = 0;
	if (!reader->had_report)
		begin_if_needed(reader);
	if (!report->kind || report->access.count)
		return reader->section ? 1 : on_stray_place(reader);
	report->architecture = words_are(words, 0, "pc :") ? "arm64" :
			       words_are(words, 0, "PC")   ? "Arm" :
			       words_are(words, 0, "NIP")  ? "POWER" :
			       words_are(words, 0, "PSW")  ? "s390" :
							     report->architecture;
	/* An address in the kernel's own code, or in a module that is still there, has a name. */
	report->jumped_among_modules |=
		words_are(words, 1, "0010:0xffffffff*") || words_are(words, 0, "pc : 0xffff*");
	report->wild_jump |= words_are(words, 1, "0010:0x*") || report->jumped_among_modules;
	if (!report->wild_jump &&
	    (!report->place.count || report->place.frames[report->place.count - 1].inlined))
		reader->expect_place = PLACE_WORDS;
	return words_are(words, 0, "[exception") ? 2 : 1;
}

/* crash heads each task's stack with "PID: 7 TASK: ffff...", and the frame numbers may be cut. */
static unsigned int on_crash_task(struct reader *reader)
{
	if (reader->report.access.count || reader->loose.count)
		reader_end_report(reader);
	reader->in_vmcore = true;
	return 0;
}

static unsigned int on_alloc_or_free(struct reader *reader)
{
	bool freed = strchr("FfB", *word_at(&reader->words, 0));
	struct log_stack *stack = freed ? &reader->report.free : &reader->report.alloc;

	if (!words_are(&reader->words, 1, "in"))
		begin_if_needed(reader);
	reader->section = reader->report.kind && !stack->count ? stack : NULL;
	if (reader->section && words_are(&reader->words, 1, "by task"))
		*(freed ? &reader->report.free_pid : &reader->report.alloc_pid) =
			strtoul(word_at(&reader->words, 3), NULL, 10);
	reader->had_trace |= !report_is(reader, "kfence slub");
	return 2;
}

static unsigned int on_leaked(struct reader *reader)
{
	if (report_is(reader, "kmemleak") && !reader->report.alloc.count)
		reader->section = &reader->report.alloc;
	return words_are(&reader->words, 1, "(crc") ? 3 : 1;
}

/* KASAN gives the last one first. */
static unsigned int on_queued(struct reader *reader)
{
	reader->section =
		reader->report.kind && !reader->report.queued.count ? &reader->report.queued : NULL;
	return 1;
}

static unsigned int on_section_end(struct reader *reader)
{
	if (reader->section && reader->section->count)
		reader->section = NULL;
	return 1;
}

static unsigned int on_report_end(struct reader *reader)
{
	reader_end_report(reader);
	return 1;
}

static unsigned int on_modules(struct reader *reader)
{
	reader->in_modules = true;
	return on_section_end(reader);
}

static unsigned int on_last_unloaded(struct reader *reader)
{
	copy_name(reader->report.unloaded, word_at(&reader->words, 2), "(]");
	return 3;
}

/* Only an oops repeats its instruction pointer here, which a paste of its tail otherwise lacks. */
static unsigned int on_end_of_trace(struct reader *reader)
{
	unsigned int at = words_find(&reader->words, 12, "RIP: 0010:*");
	unsigned int used = at ? take_tail_of_oops(reader, at + 1) : 0;

	return used ?: on_report_end(reader);
}

const struct marker section_markers[] = {
	/* clang-format off */
	{ "users at",				on_tracked },
	{ "leaked reference.",			on_tracked },
	{ "Call trace for",			on_counted },
	{ "Workqueue:",				on_workqueue },
	{ "Call Trace:*",			on_trace },
	{ "Call trace:*",			on_trace },
	{ "Backtrace:",				on_trace },
	{ "[<0>] 0xffffffffffffffff",		on_report_end },
	{ "[<0>]",				on_proc_stack },
	{ "[<ffffffffffffffff>] 0xffffffffffffffff", on_saved_stack_end },
	{ "#0",					on_first_frame },
	{ "PID: * TASK:",			on_crash_task },
	{ "RIP:",				on_place },
	{ "RIP [<*",				on_place },
	{ "IP:",				on_place },
	{ "pc :",				on_place },
	{ "PC is at",				on_place },
	{ "NIP [*",				on_place },
	{ "PSW :",				on_place },
	{ "[exception RIP:",			on_place },
	{ "Allocated by task",			on_alloc_or_free },
	{ "allocated by task",			on_alloc_or_free },
	{ "Allocated in",			on_alloc_or_free },
	{ "Freed by task",			on_alloc_or_free },
	{ "freed by task",			on_alloc_or_free },
	{ "Freed in",				on_alloc_or_free },
	{ "Being destroyed by task",		on_alloc_or_free },
	{ "</TASK>",				on_section_end },
	{ "</IRQ>",				on_section_end },
	{ "<EOI>",				on_section_end },
	{ "related work creation:",		on_queued },
	{ "Last call_rcu():",			on_queued },
	{ "backtrace:",				on_leaked },
	{ "backtrace (crc",			on_leaked },
	{ "The buggy address",			on_section_end },
	{ "page last",				on_section_end },
	{ "kfence-#*",				on_section_end },
	{ "Timeline:",				on_section_end },
	{ "Modules linked in:",			on_modules },
	{ "[last unloaded:",			on_last_unloaded },
	{ "Last Breaking-Event-Address:",	on_section_end },
	{ "---[ end trace",			on_end_of_trace },
	{ "================*",			on_report_end },
	/* clang-format on */
	{},
};
