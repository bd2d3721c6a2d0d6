// SPDX-License-Identifier: GPL-2.0
/*
 * dev_hold() and dev_put(). They are inlined per-CPU arithmetic, so they are seen through a
 * hardware write watchpoint on each CPU's slot of a netdev's counter.
 */
#include "kinds/net_device.h"
#include "report.h"
#include "watchpoints.h"

#define NETDEV_HASHENTRIES 256
/* alloc_netdev_mqs() takes a reference that is never put. */
#define FLOOR 1
/* Places differ if their innermost frames do. Further out is often just whoever was interrupted. */
#define PLACE_FRAMES 4

/* The loader sizes it: a slot for each watch and possible CPU. */
MAP(slots, ARRAY, __u32, struct watch_slot, 1, BPF_F_MMAPABLE);
MAP(tallies, HASH, __u64, struct tally, 4096, 0);

struct walk {
	struct watch *watch;
	__u32 index;
	__s64 sum;
	__u64 cpu_offsets;
};

static __always_inline struct watch_slot *get_slot(__u32 watch, __u32 cpu)
{
	__u32 index = watch * settings.nr_cpus + cpu;

	return bpf_map_lookup_elem(&slots, &index);
}

static __always_inline struct watch *get_watch(__u64 index)
{
	return &shared.watches[bounded(index, MAX_WATCHES)];
}

static __always_inline __s64 read_slot(const struct watch_slot *slot)
{
	int value;

	bpf_probe_read_kernel(&value, sizeof(value), (void *)slot->address);
	return value;
}

static long place_slot(__u32 cpu, struct walk *walk)
{
	struct watch_slot *slot = get_slot(walk->index, cpu);

	if (slot) {
		slot->address = READ_POINTER(walk->watch->netdev, net_device, pcpu_refcnt) +
				read_word(walk->cpu_offsets + cpu * sizeof(__u64));
		slot->last = SLOT_UNREAD;
	}
	return 0;
}

static long find_in_chain(__u32 i, __u64 *search)
{
	__u64 netdev = search[0] - OFFSET(net_device, index_hlist);

	if (!search[0] || (__u32)READ_NUMBER(netdev, net_device, ifindex) == search[1])
		return 1;
	search[0] = READ_POINTER(search[0], hlist_node, next);
	return 0;
}

/* Finds the netdev in the caller's namespace, and the addresses to watch. Answers 0 or a negative
 * errno. */
SEC("syscall")
int find_counter(struct query *query)
{
	struct walk walk = { .watch = get_watch(query->watch), .index = query->watch };
	__u64 heads =
		READ_POINTER(bpf_get_current_task(), task_struct, nsproxy, net_ns, dev_index_head);
	__u64 search[2] = { read_word(heads + query->ifindex % NETDEV_HASHENTRIES * sizeof(__u64)),
			    query->ifindex };

	walk.cpu_offsets = FIND_SYMBOL("__per_cpu_offset");
	query->answer = !walk.cpu_offsets ? -ENOEXEC : can_watch_counters() ? -ENODEV : -ENOTTY;
	if (query->answer != -ENODEV)
		return 0;
	bpf_loop(1 << 16, find_in_chain, search, 0);
	if (!search[0])
		return 0;
	walk.watch->netdev = search[0] - OFFSET(net_device, index_hlist);
	bpf_loop(settings.nr_cpus, place_slot, &walk, 0);
	query->answer = 0;
	return 0;
}

static long prime_slot(__u32 cpu, struct walk *walk)
{
	struct watch_slot *slot = get_slot(walk->index, cpu);
	__s64 value;

	if (!slot)
		return 0;
	value = read_slot(slot);
	if (__sync_val_compare_and_swap(&slot->last, SLOT_UNREAD, value) == SLOT_UNREAD)
		__sync_fetch_and_add(&walk->watch->references, value);
	return 0;
}

/* Reads the slots that no write has reached since their watchpoints were set. */
SEC("syscall")
int start_watch(struct query *query)
{
	struct walk walk = { .watch = get_watch(query->watch), .index = query->watch };

	bpf_loop(settings.nr_cpus, prime_slot, &walk, 0);
	walk.watch->active = true;
	return 0;
}

static long sum_slot(__u32 cpu, struct walk *walk)
{
	struct watch_slot *slot = get_slot(walk->index, cpu);

	if (slot)
		walk->sum += read_slot(slot);
	return 0;
}

static __always_inline struct tally *find_tally(const struct frames *frames, __u32 watch)
{
	__u64 key = hash_word(HASH_SEED, watch);
	struct tally *tally, first = { .watch = watch };

	for (int i = 0; i < PLACE_FRAMES; i++)
		key = hash_word(key, frames->address[i]);
	tally = bpf_map_lookup_elem(&tallies, &key);
	if (tally)
		return tally;
	first.stack = stack_id(frames);
	bpf_map_update_elem(&tallies, &key, &first, BPF_NOEXIST);
	return bpf_map_lookup_elem(&tallies, &key);
}

/* Counts the change against the place that made it. Returns its stack, if events are wanted. */
static __noinline __u64 charge(void *ctx, __u32 watch, bool hold)
{
	struct loan loan;
	struct frames *frames = borrow_frames(&loan);
	struct tally *tally;
	__u64 stack;

	if (!frames)
		return 0;
	bpf_get_stack(ctx, frames, sizeof(*frames), 0);
	tally = find_tally(frames, watch);
	if (tally)
		__sync_fetch_and_add(hold ? &tally->holds : &tally->puts, 1);
	else
		lose(LOSS_REFERENCES);
	stack = settings.events ? stack_id(frames) : 0;
	return_frames(&loan);
	return stack;
}

SEC("perf_event")
int counter_written(void *ctx)
{
	__u64 index = bpf_get_attach_cookie(ctx);
	struct walk walk = { get_watch(index), index, .sum = unwritten_change(ctx) };
	struct watch_slot *slot = get_slot(index, bpf_get_smp_processor_id());
	struct hit hit = { .ctx = ctx, .kind = KIND_NET_DEVICE };
	__s64 value, last, change, references;
	const struct record *record;

	if (!slot)
		return 0;
	value = read_slot(slot) + walk.sum;
	last = __sync_lock_test_and_set(&slot->last, value);
	change = last == SLOT_UNREAD ? value : (__s32)(value - last);
	references = __sync_fetch_and_add(&walk.watch->references, change) + change;
	/* No change means that start_watch() read the slot between the write and this trap. */
	if (!walk.watch->active || shared.phase != PHASE_TRACING || !change)
		return 0;
	if (change != 1 && change != -1) {
		lose(LOSS_REFERENCES);
		return 0;
	}

	hit.address = walk.watch->netdev;
	hit.pid = (__u32)bpf_get_current_pid_tgid();
	hit.site = change > 0 ? SITE_dev_hold : SITE_dev_put;
	record = find_record(hit.address, KIND_NET_DEVICE);
	send_event(&hit, record, change > 0 ? OP_HOLD : OP_PUT, charge(ctx, index, change > 0));
	if (change > 0 || (__s32)references >= FLOOR)
		return 0;

	/* A missed trap can fool the running total, and a race can fool a fresh sum. Not both. */
	bpf_loop(settings.nr_cpus, sum_slot, &walk, 0);
	if ((__s32)walk.sum < FLOOR)
		report(&hit, record, RULE_REF_UNDERFLOW, (__s32)walk.sum);
	return 0;
}
