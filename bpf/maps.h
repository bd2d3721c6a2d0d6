/* SPDX-License-Identifier: GPL-2.0 */
/* The maps. Every BPF object declares them, and the loader makes all objects share one set. */
#ifndef RDMALIFE_MAPS_H
#define RDMALIFE_MAPS_H

#include "kernel.h"
#include "channel.h"

char LICENSE[] SEC("license") = "GPL";

const volatile struct settings settings SEC(".rodata.settings");

#define MAP(name, map_type, key_type, value_type, entries, flags) \
	struct {                                                  \
		__uint(type, BPF_MAP_TYPE_##map_type);            \
		__uint(key_size, sizeof(key_type));               \
		__uint(value_size, sizeof(value_type));           \
		__uint(max_entries, entries);                     \
		__uint(map_flags, flags);                         \
	} name SEC(".maps")

struct task_site {
	__u32 pid;
	__u32 site;
};

struct extent {
	__u64 address;
	__u64 size;
};

/* The start time tells a process from a later one with its pid. */
struct process {
	__u64 tgid;
	__u64 start_time;
};

#define NR_BUFFERS 16

struct frames {
	__u64 address[MAX_FRAMES];
};

#define WINDOW_WORDS 128

/* For the frames of a stack, or for a copy of its nearest words. */
struct buffer {
	union {
		struct frames frames;
		__u64 words[WINDOW_WORDS];
	};
};

/* Too large for the BPF stack. A CPU needs several: programs interrupt and preempt each other. */
struct buffers {
	__u64 busy;
	struct buffer all[NR_BUFFERS];
};

#define NR_PATHS 512
#define MAX_MARKS 64

/* How to know a stack again without unwinding it; paths.h has the method. */
struct path {
	__u64 version; /* odd while it is being written */
	__u64 key;
	__u64 stack;
	__u32 nr_marks;
	__u32 marked; /* a bit for each frame that has a mark */
	__u16 reach; /* the words that hold all marks */
	__u16 offsets[MAX_MARKS]; /* in words */
	__u64 values[MAX_MARKS];
};

MAP(buffers, PERCPU_ARRAY, __u32, struct buffers, 1, 0);
MAP(shared, ARRAY, __u32, struct shared, 1, BPF_F_MMAPABLE);
/* Grows on demand, so that an idle tracer is small. The loader sizes it, and the ring. */
MAP(records, HASH, __u64, struct record, 1, BPF_F_NO_PREALLOC);
/* A record is too large to build on the BPF stack, so new ones are copies of this. */
MAP(blank, ARRAY, __u32, struct record, 1, BPF_F_RDONLY_PROG);
/* The keys of the tombstones, as a ring. */
MAP(graveyard, ARRAY, __u32, __u64, MAX_TOMBSTONES, 0);
/* From the hash of a stack's addresses to its id. An eviction costs only a second message. */
MAP(stack_ids, LRU_HASH, __u64, __u64, 8192, 0);
MAP(repeats, HASH, __u64, __u64, 4096, 0);
/* The object of each call that waits for a kretprobe, which cannot see the arguments. */
MAP(returning, HASH, struct task_site, struct extent, 1024, 0);
/* The calls that a probe's first program has dealt with, and its spare has yet to see. */
MAP(handled, LRU_HASH, struct task_site, __u8, 8192, 0);
MAP(contained, LRU_HASH, struct process, __u8, 4096, 0);
MAP(paths, ARRAY, __u32, struct path, NR_PATHS, 0);

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 4096);
} messages SEC(".maps");

static __always_inline struct shared *get_shared(void)
{
	__u32 zero = 0;

	return bpf_map_lookup_elem(&shared, &zero);
}

static __always_inline void lose(enum loss loss)
{
	struct shared *all = get_shared();

	if (all)
		__sync_fetch_and_add(&all->lost[loss], 1);
}

/* An index that the verifier can see is below "size", a power of two. */
static __always_inline __u64 bounded(__u64 index, __u64 size)
{
	barrier_var(index);
	return index & (size - 1);
}

#define HASH_SEED 0x243f6a8885a308d3ULL

static __always_inline __u64 hash_word(__u64 hash, __u64 word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ (hash >> 32);
}

#endif
