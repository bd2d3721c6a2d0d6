// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "logs/prefix.h"
#include "logs/reader.h"
#include "logs/vocabulary.h"
#include "util/diag.h"

/* Room for a logger's prefix between two frames, and for a dump of registers or memory. */
#define SECTION_IDLE 48
#define REPORT_IDLE 6000
#define PLACE_WORDS 5

static bool is_kind(const struct reader *reader, const char *kinds)
{
	return reader->report.kind && is_listed(kinds, reader->report.kind);
}

void reader_end_report(struct reader *reader)
{
	const struct log_report *report = &reader->report;

	/* One frame with no header may be only a mention. */
	if (report->kind && !reader->aftermath &&
	    (!is_kind(reader, "trace") ||
	     report->access.count + report->place.count > !reader->had_trace)) {
		reader->take(reader->context, report);
		reader->had_report = true;
	}
	reader->report.kind = NULL;
	reader->section = NULL;
	reader->had_trace = reader->aftermath = false;
	reader->expect_place = 0;
}

static void begin(struct reader *reader, const char *kind, enum fault fault)
{
	reader_end_report(reader);
	reader->report =
		(struct log_report){ .kind = kind,
				     .fault = fault,
				     .position =
					     reader->words.lines[reader->words.first % LOOKAHEAD] };
}

/* Whether a report's header has been seen and its stack has not, so that more headers may follow.
 */
static bool in_header(const struct reader *reader)
{
	return is_kind(reader, "gpf page-fault oops refcount list warning") &&
	       !reader->report.access.count && !reader->aftermath;
}

static void push(struct reader *reader, struct log_stack *stack, const struct log_frame *frame)
{
	if (!*frame->function)
		return;
	if (stack->count < MAX_LOG_FRAMES)
		stack->frames[stack->count++] = *frame;
	else
		reader->report.too_deep = true;
}

/* Each of these is handed the words at its phrase, and returns how many it has used. */

static unsigned int on_sanitizer(struct reader *reader)
{
	const struct words *words = &reader->words;
	const char *what = word_at(words, 2);
	unsigned int in = words_find(words, 8, "in");
	struct log_frame frame = {};

	begin(reader, words_are(words, 1, "KASAN:") ? "kasan" : "kfence",
	      strstr(what, "use-after-free") ? FAULT_FREED :
	      !strcmp(what, "double-free")   ? FAULT_FREED_TWICE :
	      strstr(what, "null-ptr")	     ? FAULT_NULL :
	      strstr(what, "out-of-bounds")  ? FAULT_BOUNDS :
					       FAULT_UNKNOWN);
	/* KFENCE's stack has no heading. */
	if (is_kind(reader, "kfence"))
		reader->section = &reader->report.access;
	if (!in)
		return 2;
	if (!words_frame(words, in + 1, &frame))
		copy_name(frame.function, word_at(words, in + 1), ".+");
	push(reader, &reader->report.place, &frame);
	return in + 2;
}

static unsigned int on_own(struct reader *reader)
{
	const struct words *words = &reader->words;
	const char *rule = word_at(words, 2);
	struct log_frame frame = {};

	begin(reader, "rdmalife",
	      is_listed("use-after-free free-while-in-use", rule) ? FAULT_FREED :
	      is_listed("null-object use-before-init", rule)	  ? FAULT_NULL :
	      is_listed("stuck-teardown", rule)			  ? FAULT_HANG :
								    FAULT_UNKNOWN);
	copy_name(reader->report.rule, rule, "");
	copy_name(frame.function, word_at(words, 4), ".+,");
	push(reader, &reader->report.place, &frame);
	/* The last words in the trace buffer. */
	if (words_are(words, 5, "on"))
		copy_name(reader->report.object, word_at(words, 6), "");
	return 5;
}

static unsigned int on_own_object(struct reader *reader)
{
	if (!is_kind(reader, "rdmalife"))
		return 1;
	copy_name(reader->report.object, word_at(&reader->words, 1), "");
	if (words_are(&reader->words, 3, "at") &&
	    !is_listed("smc_link_group", reader->report.object))
		copy_name(reader->report.device, word_at(&reader->words, 2), "");
	return 2;
}

static unsigned int on_slub(struct reader *reader)
{
	const struct words *words = &reader->words;

	begin(reader, "slub",
	      words_find(words, 14, "Poison overwritten")  ? FAULT_FREED :
	      words_find(words, 13, "Object already free") ? FAULT_FREED_TWICE :
	      words_find(words, 14, "Redzone overwritten") ? FAULT_BOUNDS :
							     FAULT_UNKNOWN);
	return 3;
}

static unsigned int on_gpf(struct reader *reader)
{
	unsigned int at = words_find(&reader->words, 8, "address");
	const char *address = at ? word_at(&reader->words, at + 1) : "";
	bool null = reader->null_hint;

	begin(reader, "gpf",
	      null			   ? FAULT_NULL :
	      after(address, "0xdead0000") ? FAULT_LIST_POISON :
	      after(address, "0x6b6b6b6b") ? FAULT_FREED :
					     FAULT_UNKNOWN);
	reader->null_hint = false;
	return 3;
}

static unsigned int on_null_hint(struct reader *reader)
{
	if (in_header(reader) && words_are(&reader->words, 0, "KASAN:"))
		reader->report.fault = FAULT_NULL;
	else
		reader->null_hint = words_are(&reader->words, 0, "GPF");
	return 2;
}

static unsigned int on_page_fault(struct reader *reader)
{
	begin(reader, "page-fault",
	      words_find(&reader->words, 5, "NULL") ? FAULT_NULL : FAULT_UNKNOWN);
	return 3;
}

static unsigned int on_oops(struct reader *reader)
{
	if (!in_header(reader) && !words_are(&reader->words, 1, "general"))
		begin(reader, "oops", FAULT_UNKNOWN);
	return 1;
}

static unsigned int on_oops_count(struct reader *reader)
{
	if (in_header(reader) && after(word_at(&reader->words, 0), "[#9]"))
		reader->report.fallout = !words_are(&reader->words, 0, "[#1]");
	return 1;
}

static unsigned int on_refcount(struct reader *reader)
{
	const struct words *words = &reader->words;

	begin(reader, "refcount",
	      words_find(words, 4, "use-after-free*") ? FAULT_FREED :
	      words_are(words, 1, "saturated*")	      ? FAULT_OVERFLOW :
							FAULT_UNKNOWN);
	return 1;
}

static unsigned int on_list(struct reader *reader)
{
	begin(reader, "list",
	      words_find(&reader->words, 6, "LIST_POISON*") ? FAULT_LIST_POISON : FAULT_UNKNOWN);
	return 2;
}

static unsigned int on_warning(struct reader *reader)
{
	if (!in_header(reader) || !is_kind(reader, "refcount list"))
		begin(reader, "warning", FAULT_UNKNOWN);
	return 1;
}

static unsigned int on_hung_task(struct reader *reader)
{
	const char *task = word_at(&reader->words, 2), *colon = strrchr(task, ':');

	if (!words_find(&reader->words, 6, "blocked"))
		return 2;
	begin(reader, "hung-task", FAULT_HANG);
	if (colon) {
		snprintf(reader->report.comm, MAX_NAME, "%.*s", (int)(colon - task), task);
		reader->report.pid = strtoul(colon + 1, NULL, 10);
	}
	return 2;
}

static unsigned int on_task(struct reader *reader)
{
	if (!reader->report.pid) {
		reader->report.pid = strtoul(word_at(&reader->words, 1), NULL, 10);
		copy_name(reader->report.comm, word_at(&reader->words, 3), "");
	}
	return 3;
}

static unsigned int on_netdev_wait(struct reader *reader)
{
	const struct words *words = &reader->words;
	const char *count = word_at(words, 10);

	begin(reader, "netdev-wait", FAULT_HANG);
	copy_name(reader->report.device, word_at(words, 3), "");
	reader->report.has_count =
		words_are(words, 7, "Usage count =") && after(count + (*count == '-'), "9");
	reader->report.usage_count = strtol(count, NULL, 10);
	return 4;
}

static unsigned int on_tracked(struct reader *reader)
{
	struct log_report *report = &reader->report;

	if (is_kind(reader, "netdev-wait"))
		reader->section = report->nr_tracked < MAX_TRACKED ?
					  &report->tracked[report->nr_tracked++] :
					  NULL;
	return 1;
}

static unsigned int on_cm_wait(struct reader *reader)
{
	begin(reader, "cm-wait", FAULT_HANG);
	push(reader, &reader->report.place,
	     &(struct log_frame){ .function = "cm_destroy_id_wait_timeout" });
	return 1;
}

/* What follows repeats the report before it, or shows bystanders. */
static unsigned int on_aftermath(struct reader *reader)
{
	if (in_header(reader))
		return 1;
	begin(reader, "trace", FAULT_UNKNOWN);
	reader->aftermath = reader->had_report;
	return 1;
}

/* Whether a stack that comes now is not the open report's. */
static bool is_new_stack(const struct reader *reader)
{
	if (reader->aftermath)
		return false;
	return !reader->report.kind || reader->had_trace ||
	       is_kind(reader, "netdev-wait cm-wait") ||
	       (reader->report.access.count && !is_kind(reader, "kfence warning"));
}

static unsigned int on_trace(struct reader *reader)
{
	if (is_new_stack(reader))
		begin(reader, "trace", FAULT_UNKNOWN);
	reader->section = reader->report.access.count ? NULL : &reader->report.access;
	reader->had_trace = true;
	return 1;
}

static unsigned int on_workqueue(struct reader *reader)
{
	if (is_new_stack(reader))
		begin(reader, "trace", FAULT_UNKNOWN);
	copy_name(reader->report.worker, word_at(&reader->words, 2), ".+");
	return 1;
}

static unsigned int on_proc_stack(struct reader *reader)
{
	if (!is_kind(reader, "stack") || !reader->section) {
		begin(reader, "stack", FAULT_HANG);
		reader->section = &reader->report.access;
		reader->had_trace = true;
	}
	return 1;
}

/* Several tasks' stacks come one after the other. */
static unsigned int on_first_frame(struct reader *reader)
{
	struct log_frame frame;

	if (words_frame(&reader->words, 0, &frame) || words_frame(&reader->words, 1, &frame))
		reader_end_report(reader);
	return 0;
}

static unsigned int on_place(struct reader *reader)
{
	const struct words *words = &reader->words;
	struct log_report *report = &reader->report;

	if (words_are(words, 1, "0033:*") || words_are(words, 1, "0023:*")) {
		reader->section = NULL;
		return 2;
	}
	if (words_are(words, 0, "[exception"))
		report->access.count = 0;
	if (!report->kind && !reader->had_report)
		begin(reader, "trace", FAULT_UNKNOWN);
	if (!report->kind || report->access.count)
		return 1;
	report->wild_jump |= words_are(words, 1, "0010:0x*");
	if (!report->place.count || report->place.frames[report->place.count - 1].inlined)
		reader->expect_place = PLACE_WORDS;
	return words_are(words, 0, "[exception") ? 2 : 1;
}

static unsigned int on_origin(struct reader *reader)
{
	bool freed = strchr("FfB", *word_at(&reader->words, 0));
	struct log_stack *stack = freed ? &reader->report.free : &reader->report.alloc;

	/* A paste may start below its header. */
	if (!reader->report.kind && !words_are(&reader->words, 1, "in"))
		begin(reader, "trace", FAULT_UNKNOWN);
	reader->section = reader->report.kind && !stack->count ? stack : NULL;
	reader->had_trace |= !is_kind(reader, "kfence slub");
	return 2;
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

static const struct marker {
	const char *phrase;
	unsigned int (*seen)(struct reader *reader);
} markers[] = {
	/* clang-format off */
	{ "BUG: KASAN:",			on_sanitizer },
	{ "BUG: KFENCE:",			on_sanitizer },
	{ "BUG: rdmalife: * in",		on_own },
	{ "BUG: kernel NULL",			on_page_fault },
	{ "BUG: Kernel NULL",			on_page_fault },
	{ "BUG: unable to handle",		on_page_fault },
	{ "BUG: Unable to handle",		on_page_fault },
	{ "Unable to handle kernel",		on_page_fault },
	{ "BUG * (Not tainted*",		on_slub },
	{ "BUG * (Tainted:",			on_slub },
	{ "general protection fault:",		on_gpf },
	{ "general protection fault,",		on_gpf },
	{ "GPF could be caused by NULL-ptr",	on_null_hint },
	{ "KASAN: null-ptr-deref in range",	on_null_hint },
	{ "Oops:",				on_oops },
	{ "kernel BUG at",			on_oops },
	{ "invalid opcode:",			on_oops },
	{ "divide error:",			on_oops },
	{ "stack segment:",			on_oops },
	{ "BUG: * stack guard page",		on_oops },
	{ "BUG: stack guard page",		on_oops },
	{ "[#*",				on_oops_count },
	{ "refcount_t:",			on_refcount },
	{ "list_del corruption*",		on_list },
	{ "list_add corruption*",		on_list },
	{ "list_add double add:",		on_list },
	{ "WARNING: CPU:",			on_warning },
	{ "WARNING: at",			on_warning },
	{ "WARNING: possible * *",		on_warning },
	{ "WARNING: * at",			on_warning },
	{ "WARNING: suspicious RCU",		on_warning },
	{ "WARNING: inconsistent lock",		on_warning },
	{ "WARNING: held lock freed!",		on_warning },
	{ "WARNING: bad unlock",		on_warning },
	{ "BUG: sleeping function",		on_warning },
	{ "BUG: scheduling while",		on_warning },
	{ "BUG: spinlock",			on_warning },
	{ "BUG: soft lockup",			on_warning },
	{ "BUG: workqueue leaked",		on_warning },
	{ "UBSAN: * in",			on_warning },
	{ "INFO: trying to register",		on_warning },
	{ "INFO: task",				on_hung_task },
	{ "unregister_netdevice: waiting for *", on_netdev_wait },
	{ "users at",				on_tracked },
	{ "leaked reference.",			on_tracked },
	{ "cm_destroy_id_wait_timeout:",	on_cm_wait },
	{ "Kernel panic -",			on_aftermath },
	{ "NMI backtrace for",			on_aftermath },
	{ "Showing all locks",			on_aftermath },
	{ "PID: * Comm:",			on_task },
	{ "Workqueue:",				on_workqueue },
	{ "Call Trace:*",			on_trace },
	{ "Call trace:*",			on_trace },
	{ "Backtrace:",				on_trace },
	{ "[<0>]",				on_proc_stack },
	{ "#0",					on_first_frame },
	{ "RIP:",				on_place },
	{ "RIP [<*",				on_place },
	{ "IP:",				on_place },
	{ "pc :",				on_place },
	{ "PC is at",				on_place },
	{ "NIP [*",				on_place },
	{ "PSW :",				on_place },
	{ "[exception RIP:",			on_place },
	{ "Object: *",				on_own_object },
	{ "Allocated by task",			on_origin },
	{ "allocated by task",			on_origin },
	{ "Allocated in",			on_origin },
	{ "Freed by task",			on_origin },
	{ "freed by task",			on_origin },
	{ "Freed in",				on_origin },
	{ "Being destroyed by task",		on_origin },
	{ "</TASK>",				on_section_end },
	{ "</IRQ>",				on_section_end },
	{ "<EOI>",				on_section_end },
	{ "related work creation:",		on_section_end },
	{ "The buggy address",			on_section_end },
	{ "page last",				on_section_end },
	{ "kfence-#*",				on_section_end },
	{ "Timeline:",				on_section_end },
	{ "Modules linked in:",			on_section_end },
	{ "Last Breaking-Event-Address:",	on_section_end },
	{ "---[ end trace",			on_report_end },
	{ "================*",			on_report_end },
	/* clang-format on */
};

static unsigned int take_marker(struct reader *reader)
{
	const char *word = word_at(&reader->words, 0);

	for (size_t i = 0; i < ARRAY_SIZE(markers); i++)
		if (word[0] == markers[i].phrase[0] && word[1] == markers[i].phrase[1] &&
		    words_are(&reader->words, 0, markers[i].phrase))
			return markers[i].seen(reader);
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
		begin(reader, "trace", FAULT_UNKNOWN);
	if (!stack->count) {
		frame = (struct log_frame){};
		copy_name(frame.function, word_at(words, 0) + (*word_at(words, 0) == '('), ".)");
		push(reader, stack, &frame);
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
		push(reader, &reader->report.place, &frame);
		reader->expect_place = 0;
		return used;
	}
	if (!reader->report.kind) {
		begin(reader, "trace", FAULT_UNKNOWN);
		reader->section = &reader->report.access;
	}
	if (reader->section)
		push(reader, reader->section, &frame);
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
	unsigned int used = take_marker(reader) ?: take_callee(reader) ?: take_frame(reader);

	if (used) {
		reader->idle = 0;
	} else if (reader->report.kind) {
		note_address(&reader->report, word_at(&reader->words, 0));
		reader->expect_place -= !!reader->expect_place;
		if (++reader->idle == SECTION_IDLE && reader->section && reader->section->count)
			reader->section = NULL;
		if (reader->idle ==
		    (is_kind(reader, "stack netdev-wait cm-wait") ||
				     (is_kind(reader, "trace") && !reader->had_trace &&
				      reader->report.access.count) ?
			     SECTION_IDLE :
			     REPORT_IDLE))
			reader_end_report(reader);
	}
	words_drop(&reader->words, used ?: 1);
}
