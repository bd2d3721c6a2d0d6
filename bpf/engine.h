/* SPDX-License-Identifier: GPL-2.0 */
/* The rules: what each role does to a record, and when that is a finding. */
#ifndef RDMALIFE_ENGINE_H
#define RDMALIFE_ENGINE_H

#include "paths.h"
#include "records.h"
#include "teardowns.h"

/* Takes on an object that is older than the tracer, or whose creation it missed. */
static __noinline struct record *adopt(const struct hit *hit, struct record *old)
{
	struct record *record = start_record(hit, old, OP_ADOPT);
	__u64 code = code_of(hit);

	if (!record)
		return NULL;
	if (code)
		record->owner.code = common_stack(code + 1, 0);
	__sync_fetch_and_add(&shared.adopted[bounded(hit->kind, MAX_KINDS)], 1);
	send_event(hit, record, OP_ADOPT, 0);
	return record;
}

/*
 * Whether looks_alive() is true of every object of the kind that a call may be handed. A context
 * that has lost its id, or a device in its release function, does not look alive and yet is.
 */
static __always_inline bool always_looks_alive(enum kind kind)
{
	return kind == KIND_CM_ID;
}

/*
 * Returns the record of an object that a call was handed, or NULL if there is none to act on.
 * A tombstone counts only if the memory agrees, so a missed creation is never a finding.
 */
static __always_inline struct record *meet(const struct hit *hit, enum rule if_freed)
{
	struct record *record;

	if (hit->address == NO_OBJECT)
		return NULL;
	if (is_err_or_null(hit->address)) {
		report(hit, NULL, RULE_NULL_OBJECT, 0);
		return NULL;
	}
	record = find_record(hit->address, hit->kind);
	if (record && (__u32)record->state < STATE_FREED) {
		read_name(hit, record);
		return record;
	}
	/* What is about to be freed is adopted in any case, so that it gets a tombstone. */
	if (looks_alive(hit) ||
	    (!record && hit->role == ROLE_FREE && !always_looks_alive(hit->kind)))
		return WITH_COPY(adopt, hit, record);
	if (!record) {
		if (always_looks_alive(hit->kind))
			lose(LOSS_POINTERS);
		return NULL;
	}

	if (if_freed == RULE_DOUBLE_DESTROY) {
		if (record->destroyed_twice && hit->role == ROLE_FREE)
			return NULL;
		record->destroyed_twice = true;
	}
	report(hit, record, if_freed, 0);
	return NULL;
}

/* Whether a probe has nothing to do. Most runs end here. */
static __always_inline bool is_idle(const struct hit *hit)
{
	return (hit->role == ROLE_CHECK && known_alive(hit)) ||
	       (hit->role == ROLE_PUBLISH && hit->address == NO_OBJECT);
}

/* Most calls are these, so they leave no step in the history. */
static __always_inline void on_check(const struct hit *hit)
{
	struct record *record;

	if (known_alive(hit))
		return;
	record = meet(hit, RULE_USE_AFTER_FREE);
	if (!record)
		return;
	note_alive(hit, record);
	send_event(hit, record, OP_CALL, 0);
}

static __always_inline void on_enter(const struct hit *hit)
{
	struct record *record = meet(hit, RULE_USE_AFTER_FREE);

	if (!record)
		return;
	if (hit->facts & FACT_UNREADY)
		report(hit, record, RULE_USE_BEFORE_INIT, 0);
	add_step(hit, record, OP_CALL);
	user_enters(hit, record);
}

static __always_inline void on_event(const struct hit *hit)
{
	struct record *record = meet(hit, RULE_USE_AFTER_FREE);

	if (!record)
		return;
	add_step(hit, record, OP_HANDLER);
	users_handed_off(record);
}

static __always_inline void on_return(const struct hit *hit)
{
	struct record *record = vacate_cell(hit) ? NULL : find_record(hit->address, hit->kind);

	if (record)
		user_returns(hit, record);
}

/* A ROLE_LOCKED call that fails early never comes to its unlock. */
static __always_inline void on_early_return(const struct hit *hit)
{
	struct record *record = find_record(hit->address, hit->kind);

	if (record)
		end_uses(record, who_am_i(hit), WHO_PID | WHO_SITE);
}

static __always_inline void on_unlock(const struct hit *hit)
{
	struct record *record = find_record(hit->address, hit->kind);

	if (record)
		user_lets_go(hit, record, ROLE_LOCKED);
}

/* A process's context or QP always comes by the same system call, so two frames tell all. */
static __always_inline __u64 stack_for(const struct hit *hit, const struct record *record,
				       const struct use *call)
{
	if (hit->kind == KIND_UCMA_CTX ||
	    (hit->kind == KIND_QP && record->birth.site == SITE(ib_create_qp_user, QP)))
		return common_stack(shared.site_address[bounded(hit->site, MAX_SITES)],
				    call->return_address);
	return stack_of_call(hit, call);
}

/* Whether the record's destroyer is in another call than the current one. */
static __always_inline bool destroyed_elsewhere(const struct hit *hit, const struct record *record)
{
	struct use call;

	locate(hit, &call);
	return call.return_slot != record->destroyer.return_slot &&
	       destroyer_is_inside(hit, record);
}

static __always_inline void on_destroy(const struct hit *hit)
{
	/* Devices may be unregistered twice at once; only an id has exactly one destroyer. */
	bool once = hit->kind == KIND_CM_ID;
	struct record *record;

	if (hit->facts & FACT_NOT_NOW ||
	    (once && hit->role == ROLE_FREE && !hit->node && teardown_has_begun(hit)))
		return;
	record = meet(hit, once ? RULE_DOUBLE_DESTROY : RULE_USE_AFTER_FREE);
	if (!record)
		return;
	if (hit->node) {
		record->neighbour = READ_POINTER(hit->node, list_head, next);
		record->node_offset = hit->node - hit->address;
	}
	if (hit->facts & FACT_CONTESTED)
		share_users(hit, record);
	if (hit->facts & FACT_OWN_HANDLER)
		report(hit, record, RULE_DESTROY_IN_HANDLER, 0);

	if (__sync_val_compare_and_swap(&record->state, STATE_LIVE, dying_by(hit->pid))) {
		/* ROLE_FREE is also reached by a destruction that ROLE_DESTROY has seen. */
		if (!once || (hit->role == ROLE_FREE &&
			      (record->state == dying_by(hit->pid) || record->destroyed_twice)))
			return;
		if (destroyed_elsewhere(hit, record) || !looks_alive(hit)) {
			record->destroyed_twice = true;
			report(hit, record, RULE_DOUBLE_DESTROY, 0);
			return;
		}
		/* A free and a creation were both missed. */
		record = WITH_COPY(adopt, hit, record);
		if (!record)
			return;
		record->state = dying_by(hit->pid);
	}
	record->destroyer.who = who_am_i(hit);
	locate(hit, &record->destroyer);
	copy_comm(record->destroyer_comm, bpf_get_current_task_btf());
	fill_step(&record->death, hit, OP_DESTROY);
	record->free_stack = stack_for(hit, record, &record->destroyer);
	teardown_begins(hit, &record->destroyer, record->death.time);
	send_event(hit, record, OP_DESTROY, record->free_stack);
}

/*
 * Marks the record freed, and reports that. The memory is already back in the slab, so another CPU
 * may be starting a new generation in this record: the copy is taken first, and counts only if the
 * state had not changed by then.
 */
static __noinline int free_in_use(const struct hit *hit, struct record *record, __u64 state,
				  __u32 inside)
{
	struct finding_message *finding = finding_of_users(hit, record, inside);
	bool freed = __sync_val_compare_and_swap(&record->state, state, STATE_FREED) == state;

	if (!finding)
		return freed;
	if (!freed) {
		bpf_ringbuf_discard(finding, 0);
		return false;
	}
	/* Blame only the destroyer. We also get here when another task's allocation reuses the
	 * address. */
	if (state == dying_by(hit->pid))
		finding->action = act(hit, current_stack(hit->ctx, hit->site));
	finding->linked = !inside && record->neighbour;
	finding_send(finding, finding->key + finding->action,
		     inside ? first_inside(&finding->record, inside)->site : hit->site);
	return true;
}

/* Whether the list that the object was on at the start of its destruction still leads to it. */
static __always_inline bool still_linked(const struct hit *hit, const struct record *record)
{
	return record->neighbour && READ_POINTER(record->neighbour, list_head, prev) ==
					    hit->address + record->node_offset;
}

static __always_inline bool mark_freed(const struct hit *hit, struct record *record, __u64 state,
				       __u64 now)
{
	bool unnamed = record->unnamed_users > 0;
	/* The copied users have no exits here, so for them only the counter is proof. */
	bool referenced = record->contested && still_referenced(hit);
	__u32 inside = !has_users(record) || (record->contested && !referenced) ?
			       0 :
			       users_inside(hit, record, state >> 32);

	record->freed_at = now;
	if (inside || still_linked(hit, record) || referenced) {
		if (!WITH_COPY(free_in_use, hit, record, state, inside))
			return false;
	} else if (__sync_val_compare_and_swap(&record->state, state, STATE_FREED) != state) {
		return false;
	} else if (unnamed) {
		lose(LOSS_USERS);
	}
	note_gone(hit);
	return true;
}

static __always_inline void on_free(const struct hit *hit, bool refused)
{
	struct record *record = find_record(hit->address, hit->kind);
	__u64 state = dying_by(hit->pid), now = bpf_ktime_get_ns();

	teardown_ends(hit, now);
	if (!record || record->state != state)
		return;
	if (refused) {
		revive(hit, record);
	} else if (mark_freed(hit, record, state, now)) {
		send_event(hit, record, OP_FREE, 0);
		bury(hit, record);
	}
}

static __always_inline void on_teardown(const struct hit *hit)
{
	struct use call = { .who = who_am_i(hit) };

	meet(hit, RULE_USE_AFTER_FREE);
	locate(hit, &call);
	teardown_begins(hit, &call, bpf_ktime_get_ns());
}

static __always_inline void take_owner(const struct hit *hit, const struct use *call,
				       struct owner *owner)
{
	struct task_struct *task = bpf_get_current_task_btf();
	const struct record *parent = hit->relative ? find_record(hit->relative, hit->kind) : NULL;
	__u64 code = code_of(hit);

	if (parent) {
		*owner = parent->owner;
		return;
	}
	/* Frames are return addresses, and are named after the byte before them. */
	owner->code = common_stack(code ? code + 1 : call->return_address, 0);
	if (task->flags & PF_KTHREAD)
		return;
	owner->pid = hit->tgid;
	owner->cgroup = bpf_get_current_cgroup_id();
	owner->netns = task->nsproxy->net_ns->ns.inum;
	copy_comm(owner->comm, task);
}

static __always_inline void on_create(const struct hit *hit, enum kind kind)
{
	struct record *record;
	struct use call;
	__u64 state;

	if (hit->address == NO_OBJECT || is_err_or_null(hit->address))
		return;
	record = find_record(hit->address, kind);
	state = record ? record->state : STATE_LIVE;
	/* The address was reused before the destroyer could return. */
	if ((__u32)state == STATE_DYING && mark_freed(hit, record, state, bpf_ktime_get_ns()))
		send_event(hit, record, OP_FREE, 0);

	__sync_fetch_and_add(&shared.created[kind], 1);
	record = start_record(hit, record, OP_CREATE);
	if (!record)
		return;
	locate(hit, &call);
	take_owner(hit, &call, &record->owner);
	record->alloc_stack = stack_for(hit, record, &call);
	/* A device gets its name later, and its first check is to read that. */
	if (kind == KIND_CM_ID || kind == KIND_UCMA_CTX || kind == KIND_QP)
		note_alive(hit, record);
	send_event(hit, record, OP_CREATE, record->alloc_stack);
}

#endif
