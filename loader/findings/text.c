// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "findings/advice.h"
#include "findings/print.h"
#include "findings/text.h"

void text_render_hooks(FILE *out, const json_object *hooks)
{
	if (!hooks)
		return;
	fprintf(out,
		"rdmalife: the quarantine has %" PRId64 " of at most %" PRId64 " ids, in %" PRId64
		" bytes\n",
		get_int(hooks, "quarantined"), get_int(hooks, "quarantine"),
		get_int(hooks, "quarantined_bytes"));
	fprintf(out,
		"rdmalife: release gates wait %" PRId64 " ms, and have leaked %" PRId64
		" objects of %" PRId64 " bytes on purpose\n",
		get_int(hooks, "wait_ms"), get_int(hooks, "leaked_objects"),
		get_int(hooks, "leaked_bytes"));
}

static void render_level(FILE *out, const json_object *enforcement)
{
	json_object *kind;

	if (text_is(enforcement, "level", "contain"))
		fputs("rdmalife: enforcing by containment: a first stale access is not stopped, but its process's later rdma_cm commands are\n",
		      out);
	if (!length_of(get(enforcement, "gated")))
		return;
	fputs("rdmalife: enforcing at the gates of", out);
	for_each_item(kind, get(enforcement, "gated")) {
		fputs(kind_index ? ", " : " ", out);
		print_text(out, json_object_get_string(kind) ?: "");
	}
	fputc('\n', out);
}

static void render_teardown(FILE *out, const json_object *teardown)
{
	json_object *object = get(teardown, "object");

	fprintf(out, "[%12.6f] the teardown of ", get_seconds(teardown, "time"));
	print_field(out, object, "kind");
	fputc(' ', out);
	print_field(out, object, get(object, "name") ? "name" : "address");
	fprintf(out, " ended after %.1f s\n", get_seconds(teardown, "seconds"));
}

static void render_start(FILE *out, const json_object *start)
{
	json_object *probe;
	size_t attached = 0, missing = 0;

	for_each_item(probe, get(start, "probes")) {
		attached += text_is(probe, "state", "attached");
		missing += text_is(probe, "state", "missing");
	}
	fputs("rdmalife: tracing Linux ", out);
	print_field(out, start, "kernel");
	fprintf(out, " with %zu probes", attached);
	if (missing)
		fprintf(out, "; %zu missing", missing);
	fputs(get_bool(start, "continued") ? ", continued from an earlier file\n" : "\n", out);
	render_level(out, get(start, "enforcement"));
}

static void render_module(FILE *out, const json_object *module)
{
	fprintf(out, "[%12.6f] module ", get_seconds(module, "time"));
	print_field(out, module, "name");
	fputs(text_is(module, "state", "loaded") ? " was loaded, and is traced from now on\n" :
						   " was unloaded\n",
	      out);
}

static void render_event(FILE *out, const json_object *event)
{
	json_object *object = get(event, "object");

	fprintf(out, "[%12.6f] ", get_seconds(event, "time"));
	print_task(out, event);
	fputc(' ', out);
	print_field(out, object, "kind");
	fputc(' ', out);
	print_field(out, object, "address");
	fprintf(out, "#%" PRId64 " ", get_int(object, "generation"));
	print_step(out, event);
	if (text_is(object, "kind", "net_device") && length_of(get(event, "stack")) &&
	    (text_is(event, "op", "hold") || text_is(event, "op", "put"))) {
		fputs(" in ", out);
		print_frame(out, item_at(get(event, "stack"), 0));
	}
	fputc('\n', out);
}

static void render_netdev(FILE *out, const json_object *netdev)
{
	json_object *place;

	fputs("rdmalife: netdev ", out);
	print_field(out, netdev, "name");
	fprintf(out, " was held %" PRId64 " times and put %" PRId64 " times\n",
		get_int(netdev, "holds"), get_int(netdev, "puts"));
	if (length_of(get(netdev, "places")))
		fprintf(out, "%9s %8s  %s\n", "holds", "puts", "in");
	for_each_item(place, get(netdev, "places")) {
		json_object *stack = get(place, "stack");

		fprintf(out, "%9" PRId64 " %8" PRId64 "  ", get_int(place, "holds"),
			get_int(place, "puts"));
		for (size_t i = 0; i < 2 && i < length_of(stack); i++) {
			fputs(i ? " < " : "", out);
			print_frame(out, item_at(stack, i));
		}
		fputc('\n', out);
	}
}

static void render_counts(FILE *out, const char *verb, json_object *counts)
{
	bool any = false;

	if (!json_object_is_type(counts, json_type_object))
		return;
	json_object_object_foreach(counts, kind, count) {
		if (!json_object_get_int64(count))
			continue;
		if (!any)
			fprintf(out, "rdmalife: %s", verb);
		fprintf(out, "%s %" PRId64 " ", any ? "," : "", json_object_get_int64(count));
		print_text(out, kind);
		any = true;
	}
	if (any)
		fputc('\n', out);
}

static void render_losses(FILE *out, json_object *losses)
{
	if (!json_object_is_type(losses, json_type_object))
		return;
	json_object_object_foreach(losses, loss, count) {
		if (json_object_get_int64(count))
			fprintf(out, "rdmalife: lost: %" PRId64 " %s\n",
				json_object_get_int64(count), advice_for_loss(loss));
	}
}

static void render_summary(FILE *out, const json_object *summary)
{
	int64_t findings = get_int(summary, "findings");
	bool complete = get_bool(summary, "complete");
	json_object *item;

	for_each_item(item, get(summary, "netdevs"))
		render_netdev(out, item);
	render_counts(out, "created", get(summary, "created"));
	render_counts(out, "adopted", get(summary, "adopted"));
	for_each_item(item, get(summary, "repeats")) {
		fputs("rdmalife: ", out);
		print_field(out, item, "rule");
		fputs(" in ", out);
		print_field(out, item, "function");
		fprintf(out, " happened %" PRId64 " times\n", get_int(item, "count"));
	}
	render_counts(out, "enforcement:", get(summary, "actions"));
	text_render_hooks(out, get(get(summary, "enforcement"), "hooks"));
	if (get_int(summary, "suppressed"))
		fprintf(out, "rdmalife: %" PRId64 " suppressed\n", get_int(summary, "suppressed"));
	if (get_int(summary, "stuck"))
		fprintf(out, "rdmalife: teardowns that are still stuck: %" PRId64 "\n",
			get_int(summary, "stuck"));
	render_losses(out, get(summary, "losses"));
	if (get_int(summary, "command_status"))
		fprintf(out, "rdmalife: the command failed with status %" PRId64 "\n",
			get_int(summary, "command_status"));
	fprintf(out, "rdmalife: %" PRId64 " finding%s, %s\n", findings, findings == 1 ? "" : "s",
		!complete ? "incomplete" :
		findings  ? "complete" :
			    "complete: clean");
}

static void render_error(FILE *out, const json_object *error)
{
	fputs("rdmalife: the trace failed: ", out);
	print_field(out, error, "message");
	fputc('\n', out);
}

void text_render(FILE *out, const json_object *record)
{
	if (record_is(record, "event"))
		render_event(out, record);
	else if (record_is(record, "finding"))
		text_render_finding(out, record);
	else if (record_is(record, "start"))
		render_start(out, record);
	else if (record_is(record, "module"))
		render_module(out, record);
	else if (record_is(record, "teardown"))
		render_teardown(out, record);
	else if (record_is(record, "rotation"))
		fputs("rdmalife: the trace goes on in the next file\n", out);
	else if (record_is(record, "summary"))
		render_summary(out, record);
	else if (record_is(record, "error"))
		render_error(out, record);
}
