// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "explain/markers.h"
#include "explain/prefix.h"
#include "explain/vocabulary.h"
#include "util/text.h"

/* Room for a logger's prefix between two frames, and for a dump of registers or memory. */
#define SECTION_IDLE 48
#define REPORT_IDLE 6000

bool report_is(const struct reader *reader, const char *kinds)
{
	return reader->report.kind && is_listed(kinds, reader->report.kind);
}

void reader_end_report(struct reader *reader)
{
	const struct log_report *report = &reader->report;

	/* One frame with no header may be only a mention. */
	if (report->kind && !reader->aftermath &&
	    (!report_is(reader, "trace") ||
	     report->access.count + report->place.count > !reader->had_trace)) {
		reader->take(reader->context, report);
		reader->had_report = true;
	}
	reader->report.kind = NULL;
	reader->section = NULL;
	reader->had_trace = reader->aftermath = false;
	reader->expect_place = 0;
}

void begin_report(struct reader *reader, const char *kind, enum fault fault)
{
	reader_end_report(reader);
	reader->report =
		(struct log_report){ .kind = kind,
				     .fault = fault,
				     .position =
					     reader->words.lines[reader->words.first % LOOKAHEAD] };
}

bool in_header(const struct reader *reader)
{
	return report_is(reader, "gpf page-fault oops refcount list warning") &&
	       !reader->report.access.count && !reader->aftermath;
}

void push_frame(struct reader *reader, struct log_stack *stack, const struct log_frame *frame)
{
	if (!*frame->function)
		return;
	if (stack->count < MAX_LOG_FRAMES)
		stack->frames[stack->count++] = *frame;
	else
		reader->report.too_deep = true;
}

static unsigned int take_marker(struct reader *reader, const struct marker *marker)
{
	const char *word = word_at(&reader->words, 0);

	for (; marker->phrase; marker++)
		if (word[0] == marker->phrase[0] && word[1] == marker->phrase[1] &&
		    words_are(&reader->words, 0, marker->phrase))
			return marker->seen(reader);
	return 0;
}

/* arm32 names each function, and then its caller. */
static unsigned int take_callee(struct reader *reader)
{
	const struct words *words = &reader->words;
	struct log_stack *stack = &reader->report.access;
	struct log_frame frame;

	if (!words_are(words, 1, "from") ||
	    !(words_frame(words, 2, &frame) ||
	      (words_are(words, 2, "[<*") && words_frame(words, 3, &frame))))
		return 0;
	if (!reader->report.kind)
		begin_report(reader, "trace", FAULT_UNKNOWN);
	if (!stack->count) {
		frame = (struct log_frame){};
		copy_name(frame.function, word_at(words, 0) + (*word_at(words, 0) == '('), ".)");
		push_frame(reader, stack, &frame);
		reader->section = stack;
	}
	return 2;
}

/* Where a task's stack begins, so that nothing further out is part of it. */
static bool is_outermost(const char *function)
{
	return is_listed("entry_SYSCALL* ret_from_fork_asm el0t_64_sync", function);
}

static unsigned int take_frame(struct reader *reader)
{
	struct log_frame frame;
	unsigned int used = words_frame(&reader->words, 0, &frame);

	if (!used || reader->words.after_doubt)
		return used;
	if (reader->expect_place) {
		push_frame(reader, &reader->report.place, &frame);
		reader->expect_place = 0;
		return used;
	}
	if (!reader->report.kind) {
		begin_report(reader, "trace", FAULT_UNKNOWN);
		reader->section = &reader->report.access;
	}
	if (reader->section)
		push_frame(reader, reader->section, &frame);
	if (is_interrupt_entry(frame.function) || is_outermost(frame.function))
		reader->section = NULL;
	return used;
}

static void note_address(struct log_report *report, const char *word)
{
	word = after(word, "0x") ?: word;
	if (report->nr_addresses < MAX_ADDRESSES && word[0] == 'f' && word[1] == 'f' &&
	    strspn(word, "0123456789abcdef") == 16)
		report->addresses[report->nr_addresses++] = strtoull(word, NULL, 16);
}

void reader_step(struct reader *reader)
{
	unsigned int used =
		take_marker(reader, header_markers) ?: take_marker(reader, section_markers);

	used = used ?: take_callee(reader) ?: take_frame(reader);
	if (used) {
		reader->idle = 0;
	} else if (reader->report.kind) {
		note_address(&reader->report, word_at(&reader->words, 0));
		reader->expect_place -= !!reader->expect_place;
		if (++reader->idle == SECTION_IDLE && reader->section && reader->section->count)
			reader->section = NULL;
		if (reader->idle ==
		    (report_is(reader, "stack netdev-wait cm-wait") ||
				     (report_is(reader, "trace") && !reader->had_trace &&
				      reader->report.access.count) ?
			     SECTION_IDLE :
			     REPORT_IDLE))
			reader_end_report(reader);
	}
	words_drop(&reader->words, used ?: 1);
}
