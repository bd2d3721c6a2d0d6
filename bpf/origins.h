/* SPDX-License-Identifier: GPL-2.0 */
/* Who made an object, for whom, and who destroyed it. */
#ifndef RDMALIFE_ORIGINS_H
#define RDMALIFE_ORIGINS_H

#include "facts.h"

static __always_inline __u64 stack_for(const struct hit *hit, const struct record *record,
				       const struct use *call)
{
	if (hit->facts & FACT_ONE_PATH || record->one_path)
		return common_stack(shared.site_address[bounded(hit->site, MAX_SITES)],
				    call->return_address);
	/* The cache is most of a program, and so of the time that the tracer takes to start. */
	if (has_trait(hit, TRAIT_SLOW_TO_MAKE))
		return current_stack(hit->ctx, hit->site);
	return stack_of_call(hit, call);
}

static __always_inline void take_owner(const struct hit *hit, const struct use *call,
				       struct owner *owner)
{
	struct task_struct *task = bpf_get_current_task_btf();
	const struct record *parent = hit->relative ? table_find(hit->relative) : NULL;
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

static __always_inline void note_creator(const struct hit *hit, struct record *record)
{
	struct use call;

	locate(hit, &call);
	take_owner(hit, &call, &record->owner);
	record->alloc_stack = stack_for(hit, record, &call);
}

static __always_inline void note_adopter(const struct hit *hit, struct record *record)
{
	__u64 code = code_of(hit);

	if (code)
		record->owner.code = common_stack(code + 1, 0);
}

static __always_inline void note_destroyer(const struct hit *hit, struct record *record)
{
	copy_comm(record->destroyer_comm, bpf_get_current_task_btf());
	record->free_stack = stack_for(hit, record, &record->destroyer);
}

#endif
