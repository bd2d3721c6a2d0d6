/* SPDX-License-Identifier: GPL-2.0 */
/* The answers to the gates of the patched modules. Without proof, a gate is open. */
#ifndef RDMALIFE_GATES_H
#define RDMALIFE_GATES_H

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
	__u32 inside = users_inside(hit, record, hit->pid);

	for (int i = 0; i < NR_USERS; i++)
		if (record->users[i].task == handler)
			inside &= ~(1 << i);
	return inside;
}

static __noinline int begin_wait(const struct hit *hit, const struct record *record, __u32 inside)
{
	struct finding_message *finding = finding_of_users(hit, record, inside);

	if (finding) {
		finding->access.type = MESSAGE_WAITING;
		bpf_ringbuf_submit(finding, 0);
	}
	return 0;
}

static __always_inline void end_wait(const struct hit *hit, bool leak, __u64 began)
{
	struct verdict_message verdict = {};

	verdict.type = MESSAGE_VERDICT;
	verdict.pid = hit->pid;
	verdict.action = leak ? ACTION_LEAKED : ACTION_DELAYED;
	verdict.waited = bpf_ktime_get_ns() - began;
	if (leak)
		__sync_fetch_and_add(&shared.actions[ACTION_LEAKED], 1);
	else
		__sync_fetch_and_add(&shared.actions[ACTION_DELAYED], 1);
	if (bpf_ringbuf_output(&messages, &verdict, sizeof(verdict), 0))
		lose(LOSS_FINDINGS);
}

static __always_inline void answer_release(const struct hit *hit, struct record *record,
					   struct gate *gate, __u64 handler)
{
	bool known = record && (__u32)record->state < STATE_FREED;
	__u32 inside = known ? in_the_way(hit, record, handler) : 0;
	bool busy = known && (hit->kind == KIND_UCMA_CTX ? still_referenced(hit) :
							   inside || gate->work_busy);

	if (busy && !gate->cookie) {
		begin_wait(hit, record, inside);
		gate->cookie = bpf_ktime_get_ns();
	}
	gate->closed = busy;
	if (!gate->cookie || (busy && gate->question == QUESTION_RELEASE))
		return;
	end_wait(hit, busy, gate->cookie);
	if (busy) {
		revive(hit, record);
		teardown_ends(hit, bpf_ktime_get_ns());
	}
}

static __always_inline void answer_use(struct hit *hit, const struct record *record,
				       struct gate *gate, __u64 handler)
{
	enum rule rule = judge_use(hit, record, gate->question);

	if (rule == NR_RULES)
		return;
	/* A lock that was granted may always be released. */
	if (gate->question != QUESTION_UNLOCK || handler != bpf_get_current_task()) {
		gate->closed = true;
		hit->action = ACTION_REFUSED;
	}
	report(hit, record, rule, 0);
}

/*
 * A file's program for the gates of its kinds. "unready" gives FACT_UNREADY if the object cannot
 * listen yet, and "handler" is the task that has its handler's lock.
 */
#define GATE_PROGRAM(kinds, unready, handler)                                                      \
	SEC("raw_tp.w/rdmalife_gate")                                                              \
	int answer_gate(struct bpf_raw_tracepoint_args *ctx)                                       \
	{                                                                                          \
		struct gate *gate = (struct gate *)ctx->args[0];                                   \
		struct hit this = { .ctx = ctx, .site = SITE_gate };                               \
		struct hit *hit = &this;                                                           \
		struct record *record;                                                             \
                                                                                                   \
		if (!gate || gate->kind >= NR_KINDS || !((kinds) >> gate->kind & 1) ||             \
		    shared.phase != PHASE_TRACING)                                                 \
			return 0;                                                                  \
		hit->kind = gate->kind;                                                            \
		hit->address = gate->object;                                                       \
		hit->pid = (__u32)bpf_get_current_pid_tgid();                                      \
		hit->facts = gate->question == QUESTION_LISTEN ? (unready) : 0;                    \
		record = find_record(hit->address, hit->kind);                                     \
		if (gate->question == QUESTION_RELEASE || gate->question == QUESTION_LAST_RELEASE) \
			answer_release(hit, record, gate, handler);                                \
		else                                                                               \
			answer_use(hit, record, gate,                                              \
				   gate->question == QUESTION_UNLOCK ? (handler) : 0);             \
		return 0;                                                                          \
	}

#endif
