/* SPDX-License-Identifier: GPL-2.0 */
/* A kretprobe cannot see the function's arguments, so the entry keeps the object for it. */
#ifndef RDMALIFE_KRETPROBES_H
#define RDMALIFE_KRETPROBES_H

#include "facts.h"

/* The least number of calls that one kretprobe can follow at once (register_kretprobe()). */
static __always_inline int kretprobe_instances(__u32 nr_cpus)
{
	return nr_cpus > 5 ? (int)(2 * nr_cpus) : 10;
}

/* Keeps the object for the kretprobe. Returns false if that will not run. */
static __always_inline bool expect_exit(const struct hit *hit)
{
	struct extent object = { hit->address, size_of(hit) };
	struct task_site key = { hit->pid, hit->site };
	__s32 *waiting = &shared.site_kretprobes[hit->site];

	if (*waiting >= kretprobe_instances(settings.nr_cpus)) {
		lose(hit->role == ROLE_TEARDOWN ? LOSS_TEARDOWNS : LOSS_CALLS);
		return false;
	}
	if (!bpf_map_update_elem(&returning, &key, &object, BPF_NOEXIST)) {
		__sync_fetch_and_add(waiting, 1);
		return true;
	}
	/* The task's last call here lost its exit. */
	lose(LOSS_CALLS);
	return !bpf_map_update_elem(&returning, &key, &object, BPF_EXIST);
}

static __always_inline __u64 recall(const struct hit *hit)
{
	struct task_site key = { hit->pid, hit->site };
	struct extent *object = bpf_map_lookup_elem(&returning, &key);
	__u64 address;

	if (!object)
		return NO_OBJECT;
	address = object->address;
	__sync_fetch_and_add(&shared.site_kretprobes[bounded(key.site, MAX_SITES)], -1);
	bpf_map_delete_elem(&returning, &key);
	return address;
}

#endif
