// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "explain/order.h"
#include "util/diag.h"

#define WINDOW_BYTES (1 << 20)
/* How far a line can have been overtaken on the network. Any further, and a new log has begun. */
#define MAX_OVERTAKING 4

struct slot {
	struct log_line line;
	size_t place;
};

struct window {
	line_fn take;
	void *context;
	struct slot slots[WINDOW_LINES];
	size_t count, bytes;
};

struct window *window_new(line_fn take, void *context)
{
	struct window *window = must(calloc(1, sizeof(*window)));

	window->take = take;
	window->context = context;
	return window;
}

static bool is_newest_first(const struct slot *slots, size_t count)
{
	const struct log_line *last = NULL;
	long balance =
		0; /* A step forwards weighs more: lines that overtake make steps back too. */

	for (size_t i = 0; i < count; i++) {
		const struct log_line *line = &slots[i].line;

		if (!line->time)
			continue;
		if (last && last->host == line->host)
			balance += (line->time < last->time) - 3L * (line->time > last->time);
		last = line;
	}
	return balance > 0;
}

static int compare_slots(const void *a, const void *b)
{
	const struct slot *left = a, *right = b;

	if (left->line.dump != right->line.dump)
		return left->line.dump < right->line.dump ? -1 : 1;
	if (left->line.part != right->line.part)
		return left->line.part > right->line.part ? -1 : 1;
	return (left->place > right->place) - (left->place < right->place);
}

static bool overtook(const struct log_line *earlier, const struct log_line *late)
{
	return earlier->host == late->host && earlier->time > late->time && late->time;
}

/* A late line moves back only if that puts it after an older one, or first. */
static void undo_overtaking(struct slot *slots, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct slot late = slots[i];
		size_t to = i;

		while (to && i - to <= MAX_OVERTAKING && overtook(&slots[to - 1].line, &late.line))
			to--;
		if (to == i || i - to > MAX_OVERTAKING ||
		    (to &&
		     (!slots[to - 1].line.time || slots[to - 1].line.time == late.line.time)) ||
		    slots[i - 1].line.time - late.line.time > 0.05)
			continue;
		memmove(&slots[to + 1], &slots[to], (i - to) * sizeof(*slots));
		slots[to] = late;
	}
}

static void hand_on(struct window *window, size_t count)
{
	struct slot *slots = window->slots;
	bool reversed = is_newest_first(slots, count);

	for (size_t i = 0; i < count; i++)
		slots[i].place = reversed ? count - i : i;
	if (reversed || (count && slots[count - 1].line.dump))
		qsort(slots, count, sizeof(*slots), compare_slots);
	undo_overtaking(slots, count);
	for (size_t i = 0; i < count; i++) {
		window->bytes -= strlen(slots[i].line.text);
		window->take(window->context, &slots[i].line);
		free(slots[i].line.text);
	}
	window->count -= count;
	memmove(slots, slots + count, window->count * sizeof(*slots));
}

/* A report is printed in a burst, so the longest pause is the safest place to cut. */
static size_t best_cut(const struct window *window)
{
	size_t cut = window->count;
	double longest = 0;

	for (size_t i = window->count / 2 + 1; i < window->count; i++) {
		double before = window->slots[i - 1].line.time, now = window->slots[i].line.time;

		if (before && now && fabs(now - before) > longest) {
			longest = fabs(now - before);
			cut = i;
		}
	}
	return cut;
}

void window_add(struct window *window, const struct log_line *line)
{
	struct log_line *copy;

	if (window->count == WINDOW_LINES || window->bytes > WINDOW_BYTES)
		hand_on(window, best_cut(window));
	copy = &window->slots[window->count++].line;
	*copy = *line;
	copy->text = must(strdup(line->text));
	window->bytes += strlen(line->text);
}

void window_extend(struct window *window, const char *text)
{
	struct log_line *last = &window->slots[window->count - !!window->count].line;
	char *joined;

	if (!window->count || strlen(last->text) > 4096) {
		window_add(window, &(struct log_line){ .text = (char *)text });
		return;
	}
	joined = xasprintf("%s%s", last->text, text);
	free(last->text);
	last->text = joined;
	window->bytes += strlen(text);
}

void window_finish(struct window *window)
{
	hand_on(window, window->count);
	free(window);
}
