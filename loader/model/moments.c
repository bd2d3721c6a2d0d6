// SPDX-License-Identifier: GPL-2.0
#include "model/moments.h"
#include "model/names.h"

struct moment moment_of(const struct step *step, int64_t clock_offset)
{
	return (struct moment){
		.time = seconds_of((int64_t)step->time - clock_offset),
		.pid = step->pid,
		.op = op_name(step->op),
		.function = site_function(step->site),
		.cm_event = step->op == OP_HANDLER ? cm_event_name(step->detail) : NULL,
	};
}

struct moments cm_events_of(struct pool *pool, const struct record *record, int64_t clock_offset)
{
	struct moments events = {};

	for (__u32 i = record->nr_steps > NR_STEPS ? record->nr_steps - NR_STEPS : 0;
	     i < record->nr_steps; i++)
		if (record->steps[i % NR_STEPS].op == OP_HANDLER)
			*list_add(pool, &events) =
				moment_of(&record->steps[i % NR_STEPS], clock_offset);
	return events;
}
