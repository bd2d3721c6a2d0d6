// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <bpf/bpf.h>

#include "attach/uevents.h"
#include "attach/watch.h"
#include "util/diag.h"
#include "watch.skel.h"

struct watches {
	const struct engine *engine;
	struct bpf_object *object;
	struct bpf_link **links; /* for each watch and CPU */
	const char *names[MAX_WATCHES];
	__u32 count;
	int uevents;
};

struct watches *watches_new(const struct engine *engine)
{
	struct watches *watches = must(calloc(1, sizeof(*watches)));

	watches->engine = engine;
	watches->links = must(calloc(engine->settings.nr_cpus, MAX_WATCHES * sizeof(void *)));
	watches->uevents = -1;
	return watches;
}

static void release(struct watches *watches, __u32 watch)
{
	__u32 cpus = watches->engine->settings.nr_cpus;

	for (__u32 slot = watch * cpus; slot < (watch + 1) * cpus; slot++) {
		bpf_link__destroy(watches->links[slot]);
		watches->links[slot] = NULL;
	}
}

void watches_free(struct watches *watches)
{
	for (__u32 watch = 0; watch < MAX_WATCHES; watch++)
		release(watches, watch);
	bpf_object__close(watches->object);
	if (watches->uevents >= 0)
		close(watches->uevents);
	free(watches->links);
	free(watches);
}

void watches_prune(struct watches *watches)
{
	for (__u32 watch = 0; watch < watches->count; watch++)
		if (!watches->engine->shared->watches[watch].active)
			release(watches, watch);
}

int watches_tallies_fd(const struct watches *watches)
{
	return watches->count ? bpf_object__find_map_fd_by_name(watches->object, "tallies") : -1;
}

static int load(struct watches *watches)
{
	watches->uevents = uevents_open();
	if (watches->uevents < 0)
		return -errno;
	watches->object = engine_open(watches->engine, watch_bpf__elf_bytes);
	if (!watches->object)
		return -errno;
	bpf_map__set_max_entries(bpf_object__find_map_by_name(watches->object, "slots"),
				 MAX_WATCHES * watches->engine->settings.nr_cpus);
	if (!bpf_object__load(watches->object))
		return 0;
	return errno == EMFILE || errno == ENFILE || errno == ENOMEM ? -errno : -ENOEXEC;
}

static int arm(struct watches *watches, __u32 watch, __u32 cpu)
{
	LIBBPF_OPTS(bpf_perf_event_opts, options, .bpf_cookie = watch);
	__u32 index = watch * watches->engine->settings.nr_cpus + cpu;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.size = sizeof(attr),
		.bp_type = HW_BREAKPOINT_W,
		.bp_len = HW_BREAKPOINT_LEN_4,
		.sample_period = 1,
		.disabled = true,
		.pinned = true,
	};
	struct watch_slot slot;
	int fd, err;

	err = bpf_map_lookup_elem(bpf_object__find_map_fd_by_name(watches->object, "slots"), &index,
				  &slot);
	if (err)
		return err;
	attr.bp_addr = slot.address;
	fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return errno == ENODEV ? 0 : -errno; /* that CPU is offline */

	watches->links[index] = bpf_program__attach_perf_event_opts(
		bpf_object__find_program_by_name(watches->object, "counter_written"), fd, &options);
	if (watches->links[index])
		return 0;
	err = -errno;
	close(fd);
	return err;
}

int watches_add(struct watches *watches, const char *name)
{
	struct query query = { .watch = watches->count, .ifindex = if_nametoindex(name) };
	int err = watches->object ? 0 : load(watches);

	if (watches->count == MAX_WATCHES)
		return -ENOSPC;
	err = err ?: run_query(watches->object, "find_counter", &query) ?: (int)query.answer;
	for (__u32 cpu = 0; !err && cpu < watches->engine->settings.nr_cpus; cpu++)
		err = arm(watches, query.watch, cpu);
	err = err ?: run_query(watches->object, "start_watch", &query);
	/* Had it gone meanwhile, the watchpoints would be on somebody else's memory. */
	if (!err && if_nametoindex(name) != query.ifindex)
		err = -ENODEV;
	if (err) {
		release(watches, query.watch);
		return err;
	}
	watches->names[watches->count++] = name;
	return 0;
}

int watches_fd(const struct watches *watches)
{
	return watches->uevents;
}

/* A CPU's perf events end when it goes offline, and do not come back with it. */
static void arm_again(struct watches *watches, __u32 cpu)
{
	for (__u32 watch = 0; watch < watches->count; watch++) {
		struct bpf_link **link =
			&watches->links[watch * watches->engine->settings.nr_cpus + cpu];

		if (!watches->engine->shared->watches[watch].active)
			continue;
		engine_lose(watches->engine, LOSS_REFERENCES, 1);
		bpf_link__destroy(*link);
		*link = NULL;
		arm(watches, watch, cpu);
	}
}

void watches_follow_cpus(struct watches *watches)
{
	struct uevent event;

	while (uevents_next(watches->uevents, &event)) {
		if (!event.overrun && !uevent_is(&event, "online", "cpu"))
			continue;
		for (__u32 cpu = 0; cpu < watches->engine->settings.nr_cpus; cpu++)
			if (event.overrun || strtoul(event.name + strlen("cpu"), NULL, 10) == cpu)
				arm_again(watches, cpu);
	}
}

const char *watch_problem(int err)
{
	switch (-err) {
	case ENODEV:
		return "there is no such netdev in this network namespace; 'ip link' lists them";
	case ENOSPC:
		return "all 4 hardware watchpoints are in use; watch fewer devices or stop the debugger";
	case EMFILE:
	case ENFILE:
		return "there are too many open files, as a watch takes two for each CPU; raise 'ulimit -Hn' or the service's LimitNOFILE";
	case ENOMEM:
		return "the kernel is out of memory; raise the limit of this cgroup, or watch fewer devices";
	case ENOTTY:
		return "without the atomic instructions of ARMv8.1, a watchpoint on a counter would hang the kernel; 'rdmalife holders' still counts a netdev's references";
	case ENOEXEC:
		return "the kernel refused the program; it needs CONFIG_PCPU_DEV_REFCNT=y and CONFIG_KALLSYMS_ALL=y, and -v shows its log";
	default:
		return "the kernel refused a hardware watchpoint; it needs CONFIG_HAVE_HW_BREAKPOINT=y, and -v shows more";
	}
}

static int busiest_first(const void *a, const void *b)
{
	const struct place *left = a, *right = b;
	int64_t difference = right->holds + right->puts - left->holds - left->puts;

	return (difference > 0) - (difference < 0);
}

/* Tallies whose two innermost frames agree are one place. */
static struct place *find_place(struct pool *pool, struct places *places, struct stack stack)
{
	struct place *new;

	for_each(place, *places)
		if (frame_equals(frame_at(stack, 0), frame_at(place->stack, 0)) &&
		    frame_equals(frame_at(stack, 1), frame_at(place->stack, 1)))
			return place;
	new = list_add(pool, places);
	new->stack = stack;
	return new;
}

struct watched_list watches_describe(const struct watches *watches, struct pool *pool,
				     const struct stacks *stacks)
{
	int fd = watches_tallies_fd(watches);
	struct watched_list netdevs = {};
	__u64 key, *last = NULL;
	struct tally tally;

	for (__u32 watch = 0; watch < watches->count; watch++)
		list_add(pool, &netdevs)->name = watches->names[watch];
	for (; netdevs.count && !bpf_map_get_next_key(fd, last, &key); last = &key) {
		struct watched *netdev;
		struct place *place;

		if (bpf_map_lookup_elem(fd, &key, &tally) || tally.watch >= netdevs.count)
			continue;
		netdev = &netdevs.all[tally.watch];
		place = find_place(pool, &netdev->places, stacks_get(pool, stacks, tally.stack));
		netdev->holds += (int64_t)tally.holds;
		netdev->puts += (int64_t)tally.puts;
		place->holds += (int64_t)tally.holds;
		place->puts += (int64_t)tally.puts;
	}
	for_each(netdev, netdevs)
		if (netdev->places.count)
			qsort(netdev->places.all, netdev->places.count, sizeof(struct place),
			      busiest_first);
	return netdevs;
}
