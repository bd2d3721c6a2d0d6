// SPDX-License-Identifier: GPL-2.0
/* The lines of a trace that are no finding. */
#include <inttypes.h>

#include "model/rules.h"
#include "render/print.h"
#include "render/text.h"
#include "util/text.h"

void text_render_hooks(FILE *out, const struct hooks *hooks)
{
	if (!hooks)
		return;
	fprintf(out,
		"rdmalife: the quarantine has %" PRId64 " of at most %" PRId64 " ids, in %" PRId64
		" bytes\n",
		hooks->quarantined, hooks->quarantine, hooks->quarantined_bytes);
	fprintf(out,
		"rdmalife: release gates wait %" PRId64 " ms, and have leaked %" PRId64
		" objects of %" PRId64 " bytes on purpose\n",
		hooks->wait_ms, hooks->leaked_objects, hooks->leaked_bytes);
}

static void render_level(FILE *out, const struct enforcement *enforcement)
{
	if (!enforcement)
		return;
	if (text_is(enforcement->level, "contain"))
		fputs("rdmalife: enforcing by containment: a first stale access is not stopped, but its process's later rdma_cm commands are\n",
		      out);
	if (!enforcement->gated.count)
		return;
	fputs("rdmalife: enforcing at the gates of", out);
	for_each(kind, enforcement->gated) {
		fputs(kind == enforcement->gated.all ? " " : ", ", out);
		print_text(out, *kind);
	}
	fputc('\n', out);
}

static void render_ending(FILE *out, const struct ending *ending)
{
	if (text_is(ending->object.kind, "unknown")) {
		fprintf(out, "[%12.6f] the task of finding %" PRId64 " woke after %.1f s\n",
			ending->time, ending->finding, ending->seconds);
		return;
	}
	fprintf(out, "[%12.6f] the teardown of ", ending->time);
	print_text(out, ending->object.kind);
	fputc(' ', out);
	if (!print_text(out, ending->object.name))
		print_address(out, ending->object.address);
	fprintf(out, " ended after %.1f s\n", ending->seconds);
}

static void render_start(FILE *out, const struct start *start)
{
	size_t attached = 0, missing = 0;

	for_each(probe, start->probes) {
		attached += text_is(probe->state, "attached");
		missing += text_is(probe->state, "missing");
	}
	fputs("rdmalife: tracing Linux ", out);
	print_text(out, start->kernel);
	fprintf(out, " with %zu probes", attached);
	if (missing)
		fprintf(out, "; %zu missing", missing);
	fputs(start->continued ? ", continued from an earlier file\n" : "\n", out);
	render_level(out, start->enforcement);
}

static void render_module(FILE *out, const struct module_change *module)
{
	fprintf(out, "[%12.6f] module ", module->time);
	print_text(out, module->name);
	fputs(text_is(module->state, "loaded") ? " was loaded, and is traced from now on\n" :
						 " was unloaded\n",
	      out);
}

static void render_event(FILE *out, const struct event *event)
{
	fprintf(out, "[%12.6f] ", event->moment.time);
	print_task(out, event->comm, event->moment.pid);
	print_detail(out, " ", event->object.kind);
	fputc(' ', out);
	print_address(out, event->object.address);
	fprintf(out, "#%" PRId64 " ", event->object.generation.value);
	print_moment(out, &event->moment);
	/* A hold or a put is inlined, so only its stack says where it was. */
	if (event->stack.count && is_listed("hold put", event->moment.op)) {
		fputs(" in ", out);
		print_frame(out, event->stack.all);
	}
	fputc('\n', out);
}

static void render_netdev(FILE *out, const struct watched *netdev)
{
	fputs("rdmalife: netdev ", out);
	print_text(out, netdev->name);
	fprintf(out, " was held %" PRId64 " times and put %" PRId64 " times\n", netdev->holds,
		netdev->puts);
	if (netdev->places.count)
		fprintf(out, "%9s %8s  %s\n", "holds", "puts", "in");
	for_each(place, netdev->places) {
		fprintf(out, "%9" PRId64 " %8" PRId64 "  ", place->holds, place->puts);
		for (size_t i = 0; i < 2 && i < place->stack.count; i++) {
			fputs(i ? " < " : "", out);
			print_frame(out, &place->stack.all[i]);
		}
		fputc('\n', out);
	}
}

static void render_counts(FILE *out, const char *verb, struct counts counts)
{
	bool any = false;

	for_each(count, counts) {
		if (!count->value)
			continue;
		if (!any)
			fprintf(out, "rdmalife: %s", verb);
		fprintf(out, "%s %" PRId64 " ", any ? "," : "", count->value);
		print_text(out, count->name);
		any = true;
	}
	if (any)
		fputc('\n', out);
}

static void print_modules(FILE *out, const char *label, struct texts modules)
{
	for_each(module, modules) {
		fputs(module == modules.all ? label : "", out);
		print_detail(out, " ", *module);
	}
}

static void print_coverage(FILE *out, const struct coverage *covered)
{
	if (!covered)
		return;
	print_modules(out, "; probed:", covered->probed);
	print_modules(out, "; heap followed:", covered->heap);
	print_modules(out, "; checked:", covered->checked);
	print_modules(out, "; not seen into:", covered->unseen);
}

static void render_summary(FILE *out, const struct summary *summary)
{
	int64_t findings = summary->findings;
	bool complete = summary->complete;

	for_each(item, summary->netdevs)
		render_netdev(out, item);
	render_counts(out, "created", summary->created);
	render_counts(out, "adopted", summary->adopted);
	for_each(item, summary->repeats) {
		fputs("rdmalife: ", out);
		print_text(out, item->rule);
		fputs(" in ", out);
		print_text(out, item->function);
		fprintf(out, " happened %" PRId64 " times\n", item->count);
	}
	render_counts(out, "enforcement:", summary->actions);
	text_render_hooks(out, summary->enforcement ? summary->enforcement->hooks : NULL);
	if (summary->least_kept.known)
		fprintf(out,
			"rdmalife: the checked modules kept freed memory for at least %.3f s\n",
			summary->least_kept.value);
	if (summary->paths)
		fprintf(out,
			"rdmalife: took %" PRId64 " paths; %" PRId64 " are left, and %" PRId64
			" did not come again\n",
			summary->paths->taken, summary->paths->left, summary->paths->unrepeated);
	if (summary->suppressed)
		fprintf(out, "rdmalife: %" PRId64 " suppressed\n", summary->suppressed);
	if (summary->stuck)
		fprintf(out, "rdmalife: teardowns that are still stuck: %" PRId64 "\n",
			summary->stuck);
	for_each(loss, summary->losses)
		if (loss->value)
			fprintf(out, "rdmalife: lost: %" PRId64 " %s\n", loss->value,
				advice_for_loss(loss->name));
	if (summary->command_status.value)
		fprintf(out, "rdmalife: the command failed with status %" PRId64 "\n",
			summary->command_status.value);
	fprintf(out, "rdmalife: %" PRId64 " finding%s, %s", findings, findings == 1 ? "" : "s",
		!complete ? "incomplete" :
		findings  ? "complete" :
			    "complete: clean");
	print_coverage(out, summary->covered);
	fputc('\n', out);
}

static void render_error(FILE *out, const struct failure *error)
{
	fputs("rdmalife: the trace failed: ", out);
	print_text(out, error->message);
	fputc('\n', out);
}

void text_render(FILE *out, struct item item)
{
	switch (item.type) {
	case ITEM_START:
		render_start(out, item.start);
		break;
	case ITEM_MODULE:
		render_module(out, item.module);
		break;
	case ITEM_EVENT:
		render_event(out, item.event);
		break;
	case ITEM_FINDING:
		text_render_finding(out, item.finding);
		break;
	case ITEM_SEQUEL:
		text_render_sequel(out, item.finding);
		break;
	case ITEM_TEARDOWN:
		render_ending(out, item.ending);
		break;
	case ITEM_SECTION:
		fprintf(out, "[%12.6f] section ", item.section->time);
		print_text(out, item.section->name);
		fputc('\n', out);
		break;
	case ITEM_COUNT:
		text_render_count(out, item.count);
		break;
	case ITEM_SUMMARY:
		render_summary(out, item.summary);
		break;
	case ITEM_ROTATION:
		fputs("rdmalife: the trace goes on in the next file\n", out);
		break;
	case ITEM_ERROR:
		render_error(out, item.failure);
		break;
	case ITEM_OBJECT:
		text_render_object(out, item.object, 0);
		break;
	case ITEM_HOLDERS:
		text_render_holders(out, item.holders);
		break;
	case ITEM_EXPLANATION:
		text_render_explanation(out, item.explanation);
		break;
	case ITEM_DOCTOR:
		text_render_diagnosis(out, item.diagnosis, true);
		break;
	case ITEM_MODULES:
		text_render_modules(out, item.modules);
		break;
	case ITEM_FIX:
		text_render_fix(out, item.fix);
		break;
	case ITEM_UNKNOWN:
		break;
	}
}
