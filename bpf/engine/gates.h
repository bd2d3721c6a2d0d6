/* SPDX-License-Identifier: GPL-2.0 */
/* When a gate of the patched modules is to be closed. Without proof, it is open. */
#ifndef RDMALIFE_ENGINE_GATES_H
#define RDMALIFE_ENGINE_GATES_H

#include "gate.h"
#include "records.h"
#include "teardowns.h"

/* Returns the rule that the call would break, or NR_RULES. */
static __always_inline enum rule judge_use(const struct hit *hit, const struct record *record,
					   enum gate_question question)
{
	if (is_err_or_null(hit->address))
		return RULE_NULL_OBJECT;
	if (record && (__u32)record->state >= STATE_FREED && !looks_alive(hit))
		return question == QUESTION_DESTROY ? RULE_DOUBLE_DESTROY : RULE_USE_AFTER_FREE;
	if (hit->facts & FACT_UNREADY)
		return RULE_USE_BEFORE_INIT;
	if (question == QUESTION_DESTROY && record && (__u32)record->state == STATE_DYING &&
	    record->state != dying_by(hit->pid) && destroyer_is_inside(hit, record))
		return RULE_DOUBLE_DESTROY;
	return NR_RULES;
}

/* The teardown goes on to wait for the task that has the handler's lock, so it is no obstacle. */
static __always_inline __u32 in_the_way(const struct hit *hit, struct record *record, __u64 handler)
{
	__u32 inside;

	drop_past_user(record, hit->address);
	inside = users_inside(record, hit->address, hit->pid);
	for (int i = 0; i < NR_USERS; i++)
		if (record->users[i].task == handler)
			inside &= ~(1 << i);
	return inside;
}

#endif
