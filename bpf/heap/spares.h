/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel skips a program that is already running on the CPU, and an interrupt often allocates
 * or frees on top of a task that is doing the same. So each such hook has two programs, and the
 * spare deals with the calls that the first was not run for. A task that is preempted in a program
 * keeps it busy too, so on such kernels the busiest hooks have reserves between those two.
 */
#ifndef RDMALIFE_HEAP_SPARES_H
#define RDMALIFE_HEAP_SPARES_H

#include "state.h"

/* clang-format off */
struct bpf_prog { int *active; } CO_RE;
struct fdtable { struct file **fd; } CO_RE;
struct files_struct { struct fdtable *fdt; } CO_RE;
struct file___private { void *private_data; } CO_RE;
struct task_struct___files { struct files_struct *files; } CO_RE;
/* clang-format on */

/*
 * A hook's programs get one context, which is on the stack, and so is no other call's meanwhile.
 * The program that deals with the call leaves that as its mark, and the last takes the mark away.
 */
static __always_inline __u64 *mark_of(void *ctx)
{
	return &heap.marks[bounded(ADDRESS_HASH(as_number(ctx)) >> (64 - MARK_BITS),
				   1 << MARK_BITS)];
}

/*
 * No program has left its mark. Either another call has overwritten that, or the first program was
 * skipped. In the second case it is still running on this CPU, or was preempted there.
 */
static __noinline bool first_is_running(__u32 pair)
{
	__u64 offset = read_word(heap.cpu_offsets + bpf_get_smp_processor_id() * sizeof(__u64));
	int active;

	bpf_probe_read_kernel(&active, sizeof(active),
			      (void *)heap.first_active[bounded(pair, NR_PAIRS)] + offset);
	if (active)
		__sync_fetch_and_add(&heap.rescued[bounded(pair, NR_PAIRS)], 1);
	return active;
}

static __always_inline bool is_left_to_me(void *ctx, __u32 pair, bool is_last)
{
	__u64 *mark = mark_of(ctx);

	if (*mark == as_number(ctx)) {
		if (is_last)
			*mark = 0;
		return false;
	}
	if (!first_is_running(pair))
		return false;
	if (!is_last)
		*mark = as_number(ctx);
	return true;
}

#define STAND_IN(section, name, suffix, is_last)              \
	SEC(section)                                          \
	int name##suffix(__u64 *ctx)                          \
	{                                                     \
		if (is_left_to_me(ctx, PAIR_##name, is_last)) \
			on_##name(ctx);                       \
		return 0;                                     \
	}

/* Defines the programs NAME and NAME_spare, which call on_NAME(). */
#define PAIR(section, name)                     \
	SEC(section)                            \
	int name(__u64 *ctx)                    \
	{                                       \
		*mark_of(ctx) = as_number(ctx); \
		on_##name(ctx);                 \
		return 0;                       \
	}                                       \
	STAND_IN(section, name, _spare, true)

#define RESERVES(section, name)                   \
	STAND_IN(section, name, _reserve1, false) \
	STAND_IN(section, name, _reserve2, false)

/* The loader runs this with its descriptor of a pair's first program. */
SEC("syscall")
int introduce_first(struct pair_query *query)
{
	__u64 files = READ_POINTER(bpf_get_current_task(), task_struct___files, files, fdt, fd);
	__u64 program = READ_POINTER(read_word(files + query->fd * sizeof(void *)), file___private,
				     private_data);
	__u64 active = READ_POINTER(program, bpf_prog, active);

	heap.first_active[bounded(query->pair, NR_PAIRS)] = active;
	return active ? 0 : -ENOENT;
}

#endif
