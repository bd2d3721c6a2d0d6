/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the kernel still has of a module at the moment when that is freed. The lists are walked
 * without their locks, so a walk may stray, but only what lies in the module can be a finding.
 */
#ifndef RDMALIFE_UNLOADS_H
#define RDMALIFE_UNLOADS_H

#include "links.h"
#include "stack.h"

/* No list is followed further than this, as preemption is off meanwhile. */
#define MAX_NODES 65536
#define MAX_BUCKETS 576
#define PF_EXITING 4

/* clang-format off */
struct module_layout { void *base; unsigned int size, text_size; } CO_RE;
struct module___layout { struct module_layout core_layout; } CO_RE;
struct module_memory { void *base; unsigned int size; } CO_RE;
struct module___memory { struct module_memory mem[2]; } CO_RE;
struct workqueue_struct { struct list_head pwqs, list; } CO_RE;
struct pool_workqueue { void *pool; int refcnt; struct list_head inactive_works, pwqs_node; } CO_RE;
struct worker_pool { struct list_head worklist, workers; } CO_RE;
struct worker { void *current_func, *task; struct list_head node; } CO_RE;
struct timer_list___node { struct hlist_node entry; void *function; } CO_RE;
struct delayed_work___node { struct timer_list___node timer; } CO_RE;
struct timer_base { unsigned long pending_map[1]; struct hlist_head vectors[1]; } CO_RE;
struct tmigr_cpu {} CO_RE;
struct rcu_segcblist { void *head; } CO_RE;
struct rcu_data { struct rcu_segcblist cblist; } CO_RE;
struct callback_head___call { void *func; } CO_RE;
struct kthread { void *threadfn; } CO_RE;
struct task_struct___thread { struct list_head children, sibling; void *worker_private; } CO_RE;
/* clang-format on */

struct unload {
	__u64 module;
	struct extent text, data;
	__u64 found[NR_LEFTOVERS];
};

struct node_walk {
	struct unload *unload;
	__u64 head, node;
};

static __always_inline bool lies_in(const struct extent *extent, __u64 address)
{
	return address - extent->start < extent->size;
}

/* An item is the module's if it would run the module's code, or is one of its variables. */
static __always_inline void judge(struct unload *unload, enum leftover type, __u64 item,
				  __u64 function)
{
	if (lies_in(&unload->text, function))
		unload->found[type] = function;
	else if (lies_in(&unload->data, item))
		unload->found[type] = item;
}

/* Returns false at the end of the list, which may be circular or not. */
static __always_inline bool step(struct node_walk *walk)
{
	__u64 next = read_word(walk->node);
	bool moved = next != walk->node;

	walk->node = next;
	return moved && next != walk->head && (__s64)next < 0;
}

/* Defines walk_NAME(), which calls on_NAME() for each node of the list with that head. */
#define WALKER(name)                                                  \
	static long step_##name(__u64 i, struct node_walk *walk)      \
	{                                                             \
		if (!step(walk))                                      \
			return 1;                                     \
		on_##name(walk->unload, walk->node);                  \
		return 0;                                             \
	}                                                             \
	__noinline int walk_##name(struct unload *unload, __u64 head) \
	{                                                             \
		struct node_walk walk = { unload, head, head };       \
                                                                      \
		if (unload)                                           \
			bpf_loop(MAX_NODES, step_##name, &walk, 0);   \
		return 0;                                             \
	}

static __always_inline void on_works(struct unload *unload, __u64 node)
{
	__u64 work = node - OFFSET(work_struct, entry);

	judge(unload, LEFTOVER_WORK, work, read_word(work + OFFSET(work_struct, func)));
}
WALKER(works)

static long find_return_address(__u64 i, struct node_walk *walk)
{
	__u64 address = walk->head + i * sizeof(__u64), word;

	if (bpf_probe_read_kernel(&word, sizeof(word), (void *)address))
		return 1;
	walk->node = word;
	return lies_in(&walk->unload->text, word);
}

/* A task that is on a CPU cannot be asked. Its stack ends at a guard page. */
__noinline int sleeps_in_module(struct unload *unload, __u64 task)
{
	struct node_walk walk = { unload, stack_pointer_of(task), UNKNOWN_ZERO };

	if (!unload || READ_NUMBER(task, task_struct, on_cpu))
		return false;
	bpf_loop(MAX_THREAD_SIZE / sizeof(__u64), find_return_address, &walk, 0);
	return lies_in(&unload->text, walk.node);
}

/* A worker names its function for a while after that has returned. */
static __always_inline void on_workers(struct unload *unload, __u64 node)
{
	__u64 worker = node - OFFSET(worker, node);
	__u64 function = read_word(worker + OFFSET(worker, current_func));

	if (lies_in(&unload->text, function) &&
	    sleeps_in_module(unload, read_word(worker + OFFSET(worker, task))))
		unload->found[LEFTOVER_RUNNING] = function;
}
WALKER(workers)

/* Each item that is queued or running has a reference to its part of the queue. */
static __always_inline void on_parts(struct unload *unload, __u64 node)
{
	__u64 part = node - OFFSET(pool_workqueue, pwqs_node), pool;

	if (READ_NUMBER(part, pool_workqueue, refcnt) < 2)
		return;
	pool = read_word(part + OFFSET(pool_workqueue, pool));
	walk_works(unload, part + OFFSET(pool_workqueue, inactive_works));
	walk_works(unload, pool + OFFSET(worker_pool, worklist));
	walk_workers(unload, pool + OFFSET(worker_pool, workers));
}
WALKER(parts)

static long step_queues(__u64 i, struct node_walk *walk)
{
	if (!step(walk))
		return 1;
	walk_parts(walk->unload,
		   walk->node - OFFSET(workqueue_struct, list) + OFFSET(workqueue_struct, pwqs));
	return 0;
}

static __always_inline void on_timers(struct unload *unload, __u64 timer)
{
	__u64 function = read_word(timer + OFFSET(timer_list___node, function));

	if (function == shared.roots.work_timer)
		on_works(unload,
			 timer - OFFSET(delayed_work___node, timer) + OFFSET(work_struct, entry));
	else
		judge(unload, LEFTOVER_TIMER, timer, function);
}
WALKER(timers)

static __always_inline void on_callbacks(struct unload *unload, __u64 head)
{
	judge(unload, LEFTOVER_RCU, head, read_word(head + OFFSET(callback_head___call, func)));
}
WALKER(callbacks)

static __always_inline void on_threads(struct unload *unload, __u64 node)
{
	__u64 task = node - OFFSET(task_struct___thread, sibling);
	__u64 function = read_word(read_word(task + OFFSET(task_struct___thread, worker_private)) +
				   OFFSET(kthread, threadfn));

	if (lies_in(&unload->text, function) &&
	    !(READ_NUMBER(task, task_struct, flags) & PF_EXITING) && sleeps_in_module(unload, task))
		unload->found[LEFTOVER_THREAD] = function;
}
WALKER(threads)

/* "head" is a timer_base. */
static long step_buckets(__u64 i, struct node_walk *walk)
{
	if (i % 64 == 0)
		walk->node = read_word(walk->head + OFFSET(timer_base, pending_map) + i / 8);
	if (walk->node >> i % 64 & 1)
		walk_timers(walk->unload,
			    walk->head + OFFSET(timer_base, vectors) + i * sizeof(__u64));
	return 0;
}

__noinline int walk_wheel(struct unload *unload, __u64 base)
{
	struct node_walk walk = { unload, base, UNKNOWN_ZERO };

	if (unload)
		bpf_loop(MAX_BUCKETS, step_buckets, &walk, 0);
	return 0;
}

static long step_cpus(__u64 cpu, struct node_walk *walk)
{
	__u64 offset = read_word(shared.roots.cpu_offsets + cpu * sizeof(__u64));

	/* The third base came with the migration of timers, in 6.9. */
	for (int i = 0; i < (bpf_core_type_exists(struct tmigr_cpu) ? 3 : 2); i++)
		walk_wheel(walk->unload, shared.roots.timer_bases + offset +
						 i * bpf_core_type_size(struct timer_base));
	walk_callbacks(walk->unload,
		       shared.roots.rcu_data + offset + OFFSET(rcu_data, cblist.head));
	return 0;
}

/* A list that only the module's own allocations are on goes with the module, and harms nobody. */
static __always_inline void on_neighbours(struct unload *unload, __u64 node)
{
	if (!lies_in(&unload->data, node) && is_variable(node))
		unload->found[LEFTOVER_NONE] = node;
}
WALKER(neighbours)

/* The kernel has yet to take struct module itself off its lists. */
static long step_variables(__u64 i, struct node_walk *walk)
{
	struct unload *unload = walk->unload;
	__u64 node = unload->data.start + i * sizeof(__u64), next = read_word(node);

	if ((__s64)next >= 0 || next == node ||
	    node - unload->module < bpf_core_type_size(struct module) ||
	    read_word(next + sizeof(__u64)) != node ||
	    read_word(read_word(node + sizeof(__u64))) != node)
		return 0;
	walk_neighbours(unload, node);
	if (!unload->found[LEFTOVER_NONE])
		return 0;
	unload->found[LEFTOVER_NODE] = node;
	return 1;
}

static __always_inline struct extent extent_of(__u64 memory)
{
	return (struct extent){ READ_POINTER(memory, module_memory, base),
				READ_NUMBER(memory, module_memory, size) };
}

/* Since 6.4, the code and the variables are two areas. Before, the rest followed the code. */
static __always_inline void find_extents(struct unload *unload)
{
	__u64 module = unload->module;

	if (bpf_core_field_exists(struct module___memory, mem)) {
		module += OFFSET(module___memory, mem);
		unload->text = extent_of(module);
		unload->data = extent_of(module + bpf_core_type_size(struct module_memory));
		return;
	}
	module += OFFSET(module___layout, core_layout);
	unload->text = (struct extent){ READ_POINTER(module, module_layout, base),
					READ_NUMBER(module, module_layout, text_size) };
	unload->data =
		(struct extent){ unload->text.start + unload->text.size,
				 READ_NUMBER(module, module_layout, size) - unload->text.size };
}

/* The walks take all of the eight nested calls that the verifier allows. */
static __always_inline void find_leftovers(struct unload *unload)
{
	struct node_walk walk = { unload, shared.roots.workqueues, shared.roots.workqueues };

	find_extents(unload);
	bpf_loop(MAX_NODES, step_queues, &walk, 0);
	if (shared.roots.cpu_offsets)
		bpf_loop(settings.nr_cpus, step_cpus, &walk, 0);
	walk_threads(unload,
		     read_word(shared.roots.kthreadd) + OFFSET(task_struct___thread, children));
	bpf_loop(unload->data.size / sizeof(__u64), step_variables, &walk, 0);
}

/* Frames are return addresses, and are named after the byte before them. */
__noinline __u64 name_leftover(__u64 address)
{
	return address ? short_stack(address + 1, 0) : 0;
}

__noinline int send_unload(struct unload *unload, __u32 is_rdma)
{
	struct unload_message *message;

	if (!unload)
		return 0;
	/* The stacks must be in the ring before the message is. */
	for (int type = LEFTOVER_NONE + 1; type < NR_LEFTOVERS; type++)
		unload->found[type] = name_leftover(unload->found[type]);
	message = bpf_ringbuf_reserve(&messages, sizeof(*message), 0);
	if (!message) {
		lose(LOSS_FINDINGS);
		return 0;
	}
	message->type = MESSAGE_UNLOAD;
	message->pid = (__u32)bpf_get_current_pid_tgid();
	message->links_to_core = is_rdma;
	message->time = bpf_ktime_get_ns();
	message->text = unload->text;
	message->data = unload->data;
	__builtin_memcpy(message->leftovers, unload->found, sizeof(unload->found));
	bpf_probe_read_kernel_str(message->name, sizeof(message->name),
				  (void *)unload->module + OFFSET(module, name));
	bpf_get_current_comm(message->comm, sizeof(message->comm));
	bpf_ringbuf_submit(message, 0);
	return 0;
}

/* Its symbols can still be looked up. It also comes after an init function that has failed. */
SEC("raw_tp/module_free")
int notice_unload(struct bpf_raw_tracepoint_args *ctx)
{
	struct unload unload = { .module = ctx->args[0] };
	__u32 is_rdma = links_to_core(unload.module);

	if (shared.phase != PHASE_TRACING || (!is_rdma && !shared.all_unloads))
		return 0;
	find_leftovers(&unload);
	return send_unload(&unload, is_rdma);
}

#endif
