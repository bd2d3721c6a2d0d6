// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "findings/perfetto.h"
#include "util/diag.h"

struct perfetto {
	FILE *out;
	json_object *open; /* the object of each open bar, by its id */
	json_object *groups; /* a number for each kind, which the viewer shows as a process */
	double now;
	size_t written, events;
	int runs;
};

struct perfetto *perfetto_new(FILE *out)
{
	struct perfetto *perfetto = must(malloc(sizeof(*perfetto)));

	*perfetto = (struct perfetto){ .out = out, .open = new_object(), .groups = new_object() };
	return perfetto;
}

static void write_entry(struct perfetto *perfetto, json_object *entry)
{
	fputs(perfetto->written++ ? ",\n" : "{\"traceEvents\":[\n", perfetto->out);
	fputs(json_object_to_json_string_ext(entry, JSON_C_TO_STRING_PLAIN), perfetto->out);
	json_object_put(entry);
}

static int64_t group_of(struct perfetto *perfetto, const char *kind)
{
	int64_t number = get_int(perfetto->groups, kind);
	json_object *entry;

	if (number)
		return number;
	number = json_object_object_length(perfetto->groups) + 1;
	set_int(perfetto->groups, kind, number);
	entry = new_object();
	set_text(entry, "ph", "M");
	set_text(entry, "name", "process_name");
	set_int(entry, "pid", number);
	set_text(set(entry, "args", new_object()), "name", kind);
	write_entry(perfetto, entry);
	return number;
}

static char *id_of(const struct perfetto *perfetto, const json_object *object)
{
	return xasprintf("%s %s#%" PRId64 " run %d", get_text(object, "kind"),
			 get_text(object, "address"), get_int(object, "generation"),
			 perfetto->runs);
}

/* A NULL name is the bar's own. */
static void write_on_bar(struct perfetto *perfetto, const json_object *object, const char *phase,
			 const char *name, const json_object *arguments)
{
	char *id = id_of(perfetto, object), stamp[64];
	char *bar =
		xasprintf("%s #%" PRId64, get_text(object, "kind"), get_int(object, "generation"));
	int64_t group = group_of(perfetto, get_text(object, "kind"));
	json_object *entry = new_object();

	snprintf(stamp, sizeof(stamp), "%.0f", perfetto->now * 1e6);
	set_text(entry, "ph", phase);
	set_text(entry, "cat", "rdmalife");
	set_text(entry, "name", name ?: bar);
	set_text(set(entry, "id2", new_object()), "local", id);
	set_int(entry, "pid", group);
	set_int(entry, "tid", group);
	set_int(entry, "ts", strtoll(stamp, NULL, 10));
	if (arguments)
		set(entry, "args", json_object_get((json_object *)arguments));
	write_entry(perfetto, entry);
	free(bar);
	free(id);
}

static void render_event(struct perfetto *perfetto, const json_object *event)
{
	json_object *object = get(event, "object");
	char *id = id_of(perfetto, object);
	char *name = xasprintf("%s %s", get_text(event, "op"),
			       get_text(event, get(event, "cm_event") ? "cm_event" : "function"));

	perfetto->events++;
	if (!get(perfetto->open, id)) {
		set(perfetto->open, id, json_object_get(object));
		write_on_bar(perfetto, object, "b", NULL, object);
	}
	write_on_bar(perfetto, object, "n", name, event);
	if (text_is(event, "op", "free")) {
		write_on_bar(perfetto, object, "e", NULL, NULL);
		json_object_object_del(perfetto->open, id);
	}
	free(name);
	free(id);
}

static void close_bars(struct perfetto *perfetto)
{
	json_object_object_foreach(perfetto->open, id, object) {
		(void)id;
		write_on_bar(perfetto, object, "e", NULL, NULL);
	}
	json_object_put(perfetto->open);
	perfetto->open = new_object();
}

void perfetto_render(struct perfetto *perfetto, const json_object *record)
{
	if (record_is(record, "start") && !get_bool(record, "continued")) {
		close_bars(perfetto);
		perfetto->runs++;
	}
	if (get(record, "time"))
		perfetto->now = get_seconds(record, "time");
	if (!json_object_is_type(get(record, "object"), json_type_object))
		return;
	if (record_is(record, "event")) {
		render_event(perfetto, record);
	} else if (record_is(record, "finding")) {
		char *name = xasprintf("%s in %s", get_text(record, "rule"),
				       get_text(get(record, "at"), "function"));

		write_on_bar(perfetto, get(record, "object"), "n", name, record);
		free(name);
	}
}

size_t perfetto_finish(struct perfetto *perfetto)
{
	size_t events = perfetto->events;

	close_bars(perfetto);
	if (perfetto->written || perfetto->runs)
		fputs(perfetto->written ? "\n]}\n" : "{\"traceEvents\":[]}\n", perfetto->out);
	json_object_put(perfetto->open);
	json_object_put(perfetto->groups);
	free(perfetto);
	return events;
}
