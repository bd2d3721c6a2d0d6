// SPDX-License-Identifier: GPL-2.0
/* The lines that begin a report, and say what went wrong and to whom. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "explain/markers.h"
#include "explain/prefix.h"
#include "explain/vocabulary.h"
#include "kinds/kind.h"
#include "model/names.h"
#include "util/text.h"

/* The text of a WARN() ends at most this far before its header. */
#define WARN_TEXT_WORDS 24

/* A decoded log repeats a header for each function that was inlined there. */
static bool header_goes_on(const struct reader *reader)
{
	const struct log_stack *place = &reader->report.place;

	return !reader->report.access.count && place->count &&
	       place->frames[place->count - 1].inlined;
}

static unsigned int on_sanitizer(struct reader *reader)
{
	const struct words *words = &reader->words;
	const char *what = word_at(words, 2);
	unsigned int in = words_find(words, 8, "in");
	struct log_frame frame = {};

	if (!report_is(reader, "kasan") || !header_goes_on(reader))
		begin_report(reader, words_are(words, 1, "KASAN:") ? "kasan" : "kfence",
			     strstr(what, "use-after-free") ? FAULT_FREED :
			     !strcmp(what, "double-free")   ? FAULT_FREED_TWICE :
			     strstr(what, "null-ptr")	    ? FAULT_NULL :
			     strstr(what, "out-of-bounds")  ? FAULT_BOUNDS :
							      FAULT_UNKNOWN);
	/* KFENCE's stack has no heading. */
	if (report_is(reader, "kfence"))
		reader->section = &reader->report.access;
	if (!in)
		return 2;
	if (!words_frame(words, in + 1, &frame))
		copy_name(frame.function, word_at(words, in + 1), ".+");
	push_frame(reader, &reader->report.place, &frame);
	return in + 2;
}

/* "Write of size 8 at addr dead000000000108" */
static unsigned int on_bad_address(struct reader *reader)
{
	if (report_is(reader, "kasan") && reader->report.fault == FAULT_UNKNOWN &&
	    is_near_list_poison(strtoull(word_at(&reader->words, 2), NULL, 16)))
		reader->report.fault = FAULT_LIST_POISON;
	return 0;
}

/* In the trace buffer, a finding is the line "BUG: rdmalife: RULE in FUNCTION, on KIND ADDRESS". */
static bool are_last_words(const struct words *words)
{
	return words_are(words, 5, "on");
}

static void begin_own(struct reader *reader)
{
	const struct words *words = &reader->words;
	const char *rule = word_at(words, 2);
	struct log_frame frame = {};

	begin_report(reader, "rdmalife",
		     is_listed("use-after-free free-while-in-use", rule) ? FAULT_FREED :
		     is_listed("null-object use-before-init", rule)	 ? FAULT_NULL :
		     is_listed("stuck-teardown", rule)			 ? FAULT_HANG :
									   FAULT_UNKNOWN);
	copy_name(reader->report.rule, rule, "");
	copy_name(frame.function, word_at(words, 4), ".+,");
	push_frame(reader, &reader->report.place, &frame);
	if (are_last_words(words))
		copy_name(reader->report.object, word_at(words, 6), "");
}

/* arm64 prints the trace buffer between the header of an oops and its stack. */
static unsigned int take_own_within_oops(struct reader *reader)
{
	struct reader oops = *reader;

	reader->report.kind = NULL;
	begin_own(reader);
	reader_end_report(reader);
	*reader = oops;
	return 8;
}

static unsigned int on_own(struct reader *reader)
{
	if (are_last_words(&reader->words) && in_header(reader))
		return take_own_within_oops(reader);
	begin_own(reader);
	return 5;
}

/* kmod/check/paths.c prints "rdmalife_check: taking the path ID KIND WHAT < FRAME < FRAME". */
static unsigned int on_path(struct reader *reader)
{
	reader->in_path = true;
	return words_find(&reader->words, 10, "<") ?: 7;
}

static unsigned int on_path_frame(struct reader *reader)
{
	struct log_frame frame;

	return reader->in_path ? 1 + (words_frame(&reader->words, 1, &frame) ?: 1) : 0;
}

/* kmod/check/report.c prints these lines. */
static unsigned int on_checked(struct reader *reader)
{
	const struct words *words = &reader->words;
	struct log_frame frame = {};
	unsigned int used = words_frame(words, 3, &frame);

	begin_report(reader, "checked",
		     words_are(words, 1, "double-destroy") ? FAULT_FREED_TWICE : FAULT_FREED);
	copy_name(reader->report.rule, word_at(words, 1), "");
	if (!used)
		copy_name(frame.function, word_at(words, 3), ".+");
	push_frame(reader, &reader->report.place, &frame);
	return 3 + used;
}

static unsigned int on_stale_access(struct reader *reader)
{
	const struct words *words = &reader->words;
	struct stale_access *stale = &reader->report.stale;

	if (!report_is(reader, "checked"))
		return 1;
	copy_name(stale->verb, word_at(words, 1), "");
	stale->size = strtoul(word_at(words, 3), NULL, 10);
	stale->offset = strtoul(word_at(words, 7), NULL, 10);
	stale->object_size = strtoul(word_at(words, 10), NULL, 10);
	stale->object = strtoull(word_at(words, 12), NULL, 16);
	return 13;
}

static unsigned int on_empty_counter(struct reader *reader)
{
	if (!report_is(reader, "checked"))
		return 1;
	reader->report.stale.object = strtoull(word_at(&reader->words, 7), NULL, 16);
	reader->report.fault = FAULT_UNKNOWN;
	reader->report.complaint = "A reference was taken or put when the counter had none left";
	return 8;
}

static unsigned int on_own_object(struct reader *reader)
{
	unsigned int kind;

	if (!report_is(reader, "rdmalife"))
		return 1;
	copy_name(reader->report.object, word_at(&reader->words, 1), "");
	kind = number_of(reader->report.object, kind_name, NR_KINDS);
	if (words_are(&reader->words, 3, "at") && kind < NR_KINDS && kinds[kind]->is_device)
		copy_name(reader->report.device, word_at(&reader->words, 2), "");
	return 2;
}

static unsigned int on_slub(struct reader *reader)
{
	const struct words *words = &reader->words;

	begin_report(reader, "slub",
		     words_find(words, 14, "Poison overwritten")  ? FAULT_FREED :
		     words_find(words, 13, "Object already free") ? FAULT_FREED_TWICE :
		     words_find(words, 14, "Redzone overwritten") ? FAULT_BOUNDS :
								    FAULT_UNKNOWN);
	/* mm/slub.c: list_slab_objects() */
	if (words_find(words, 14, "Objects remaining"))
		copy_name(reader->report.rule, "leak", "");
	return 3;
}

static unsigned int on_gpf(struct reader *reader)
{
	unsigned int at = words_find(&reader->words, 8, "address");
	const char *address = at ? word_at(&reader->words, at + 1) : "";
	bool null = reader->null_hint;

	begin_report(reader, "gpf",
		     null					      ? FAULT_NULL :
		     is_near_list_poison(strtoull(address, NULL, 16)) ? FAULT_LIST_POISON :
		     after(address, "0x6b6b6b6b")		      ? FAULT_FREED :
									FAULT_UNKNOWN);
	reader->null_hint = false;
	reader->had_address = at;
	return 3;
}

static unsigned int on_null_hint(struct reader *reader)
{
	if (words_are(&reader->words, 0, "GPF"))
		reader->null_hint = true;
	else if (in_header(reader))
		reader->report.fault = FAULT_NULL;
	else
		begin_report(reader, "oops", FAULT_NULL);
	return 2;
}

static unsigned int on_page_fault(struct reader *reader)
{
	const struct words *words = &reader->words;
	unsigned int at = words_find(words, 9, "address*");

	begin_report(reader, "page-fault",
		     words_find(words, 5, "NULL") ? FAULT_NULL :
		     at && is_near_list_poison(strtoull(word_at(words, at + 1), NULL, 16)) ?
						    FAULT_LIST_POISON :
						    FAULT_UNKNOWN);
	return 3;
}

static unsigned int on_oops(struct reader *reader)
{
	if (!in_header(reader) && !words_are(&reader->words, 1, "general"))
		begin_report(reader, "oops", FAULT_UNKNOWN);
	return 1;
}

static unsigned int on_oops_count(struct reader *reader)
{
	if (in_header(reader) && after(word_at(&reader->words, 0), "[#9]"))
		reader->report.fallout |= !words_are(&reader->words, 0, "[#1]");
	return 1;
}

static unsigned int on_refcount(struct reader *reader)
{
	const struct words *words = &reader->words;

	begin_report(reader, "refcount",
		     words_find(words, 4, "use-after-free*") ? FAULT_FREED :
		     words_are(words, 1, "saturated*")	     ? FAULT_OVERFLOW :
							       FAULT_UNKNOWN);
	return 1;
}

static unsigned int on_list(struct reader *reader)
{
	begin_report(reader, "list",
		     words_find(&reader->words, 6, "LIST_POISON*") ? FAULT_LIST_POISON :
								     FAULT_UNKNOWN);
	return 2;
}

static unsigned int on_warning(struct reader *reader)
{
	if (!in_header(reader) || !report_is(reader, "refcount list"))
		begin_report(reader, "warning", FAULT_UNKNOWN);
	return 1;
}

/* The "in FILE:LINE" of this header would pass for a decoded frame. */
static unsigned int on_ubsan(struct reader *reader)
{
	on_warning(reader);
	return 3;
}

/* "CPU: 1 PID: 7 at FILE:LINE FUNCTION", or since 6.19 "FILE:LINE at FUNCTION". */
static unsigned int on_warn_on(struct reader *reader)
{
	const struct words *words = &reader->words;
	struct log_stack *place = &reader->report.place;
	unsigned int at = words_find(words, 6, "at"), used;
	unsigned int index = at + (at == 2 || at == 3 ? 1 : 2);
	struct log_frame frame;

	if (reader->warning_may_follow && reader->idle < WARN_TEXT_WORDS && !reader->had_trace)
		reader->report.kind = "warning";
	else if (!in_header(reader) || !header_goes_on(reader))
		on_warning(reader);
	reader->warning_may_follow = false;
	used = at ? words_frame(words, index, &frame) : 0;
	if (!used)
		return 1;
	frame.rdma |=
		is_rdma_source(word_at(words, index - 1)) || is_rdma_source(word_at(words, at - 1));
	if (!strcmp(frame.function, "check_flush_dependency"))
		reader->report.fault = FAULT_LOCKING;
	push_frame(reader, place, &frame);
	return index + used;
}

/* A commit message may shorten the header to "WARNING: ... FUNCTION+0x1/0x2". */
static unsigned int on_abridged_warning(struct reader *reader)
{
	struct log_frame frame;
	unsigned int used = words_frame(&reader->words, 2, &frame);

	if (!used)
		return 0;
	on_warning(reader);
	push_frame(reader, &reader->report.place, &frame);
	return 2 + used;
}

/* "... is blocked on a mutex likely owned by task rmmod:2207." That task's stack may follow. */
static unsigned int on_blocker(struct reader *reader)
{
	unsigned int by = words_find(&reader->words, 13, "by task");
	char *holder = reader->report.lock_holder;
	size_t length;

	if (!by || !report_is(reader, "hung-task"))
		return 2;
	copy_name(holder, word_at(&reader->words, by + 2), "");
	length = strlen(holder);
	if (length && holder[length - 1] == '.')
		holder[length - 1] = '\0';
	reader->blocker_may_follow = true;
	return by + 3;
}

static unsigned int on_kmemleak(struct reader *reader)
{
	begin_report(reader, "kmemleak", FAULT_UNKNOWN);
	copy_name(reader->report.rule, "leak", "");
	return 2;
}

static unsigned int on_hung_task(struct reader *reader)
{
	const char *task = word_at(&reader->words, 2), *colon = strrchr(task, ':');

	if (words_find(&reader->words, 6, "blocked on"))
		return on_blocker(reader);
	if (!words_find(&reader->words, 6, "blocked"))
		return 2;
	begin_report(reader, "hung-task", FAULT_HANG);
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
	unsigned int at = words_find(words, 8, "Usage count =");
	const char *count = at ? word_at(words, at + 3) : "";

	begin_report(reader, "netdev-wait", FAULT_HANG);
	copy_name(reader->report.device, word_at(words, 3), "");
	reader->report.has_count = after(count + (*count == '-'), "9");
	reader->report.usage_count = strtol(count, NULL, 10);
	return 4;
}

static unsigned int on_cm_wait(struct reader *reader)
{
	begin_report(reader, "cm-wait", FAULT_HANG);
	copy_name(reader->report.object, "ib_cm_id", "");
	push_frame(reader, &reader->report.place,
		   &(struct log_frame){ .function = "cm_destroy_id_wait_timeout" });
	return 1;
}

/* What follows repeats the report before it, or shows bystanders. */
static unsigned int on_aftermath(struct reader *reader)
{
	if (in_header(reader))
		return 1;
	begin_report(reader, "trace", FAULT_UNKNOWN);
	reader->aftermath = reader->had_report;
	return 1;
}

const struct marker header_markers[] = {
	/* clang-format off */
	{ "BUG: KASAN:",			on_sanitizer },
	{ "BUG: KFENCE:",			on_sanitizer },
	{ "at addr *",				on_bad_address },
	{ "BUG: rdmalife: * in",		on_own },
	{ "rdmalife_check: taking the path",	on_path },
	{ "<",					on_path_frame },
	{ "rdmalife_check: * in",		on_checked },
	{ "Stale * of * bytes at offset * of the * at *", on_stale_access },
	{ "Stale * of the empty counter at *",	on_empty_counter },
	{ "BUG: kernel NULL",			on_page_fault },
	{ "BUG: Kernel NULL",			on_page_fault },
	{ "BUG: unable to handle",		on_page_fault },
	{ "BUG: Unable to handle",		on_page_fault },
	{ "Unable to handle kernel",		on_page_fault },
	{ "BUG * (Not tainted*",		on_slub },
	{ "BUG * (Tainted:",			on_slub },
	{ "general protection fault:",		on_gpf },
	{ "general protection fault,",		on_gpf },
	{ "general protection fault [#*",	on_gpf },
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
	{ "WARNING: CPU:",			on_warn_on },
	{ "WARNING: at",			on_warn_on },
	{ "WARNING: * at",			on_warn_on },
	{ "WARNING: ...",			on_abridged_warning },
	{ "WARNING: held lock freed!",		on_warning },
	{ "WARNING: bad unlock",		on_warning },
	{ "BUG: spinlock",			on_warning },
	{ "BUG: workqueue leaked",		on_warning },
	{ "UBSAN: * in",			on_ubsan },
	{ "INFO: trying to register",		on_warning },
	{ "unreferenced object 0x*",		on_kmemleak },
	{ "INFO: task",				on_hung_task },
	{ "unregister_netdevice: waiting for *", on_netdev_wait },
	{ "cm_destroy_id_wait_timeout:",	on_cm_wait },
	{ "Kernel panic -",			on_aftermath },
	{ "NMI backtrace for",			on_aftermath },
	{ "Showing all locks",			on_aftermath },
	{ "PID: * Comm:",			on_task },
	{ "Object: *",				on_own_object },
	/* clang-format on */
	{},
};
