/* SPDX-License-Identifier: GPL-2.0 */
/* What a kernel log shows of one report. An empty name is one that it does not show. */
#ifndef RDMALIFE_EXPLAIN_REPORT_H
#define RDMALIFE_EXPLAIN_REPORT_H

#include <stdbool.h>
#include <stdint.h>

#include "model/explanation.h"

#define MAX_LOG_FRAMES MAX_EXPLAINED_FRAMES
#define MAX_NAME 64
#define MAX_TRACKED 4
#define MAX_ADDRESSES 32

enum fault {
	FAULT_UNKNOWN,
	FAULT_FREED,
	FAULT_FREED_TWICE,
	FAULT_NULL,
	FAULT_BOUNDS,
	FAULT_LIST_POISON,
	FAULT_HANG,
	FAULT_OVERFLOW,
	FAULT_LOCKING,
};

struct log_frame {
	char function[MAX_NAME]; /* without the compiler's suffixes */
	char suffix[24], module[32];
	uint32_t offset, size;
	bool inlined;
	bool rdma; /* its module or source file is of the RDMA stack */
};

struct log_stack {
	struct log_frame frames[MAX_LOG_FRAMES];
	unsigned int count;
};

/* What a report of the checked modules' runtime says of the access and its object. */
struct stale_access {
	char verb[MAX_NAME]; /* read, write, free or change */
	uint64_t object;
	uint32_t size, offset, object_size;
};

/* A lock by lockdep's name for its class. */
struct log_lock {
	char name[2 * MAX_NAME], taken_in[MAX_NAME];
};

struct log_report {
	const char *kind;
	enum fault fault;
	uint64_t position; /* the number of its first line */
	double time; /* of that line, or 0 */
	uint32_t host;
	struct log_stack access, alloc, free;
	/* Who queued the callback that freed it; and the stack of the task that has the awaited
	 * lock. */
	struct log_stack queued, blocker;
	/* The function that the header or the instruction pointer names. */
	struct log_stack place;
	struct log_stack tracked[MAX_TRACKED];
	unsigned int nr_tracked;
	char worker[MAX_NAME], device[MAX_NAME];
	/* From a report of rdmalife's. */
	char rule[MAX_NAME], object[MAX_NAME];
	/* From a message of the RDMA stack's. That may also set the two above. */
	const char *story;
	/* What a check of the kernel's has found, if that says nothing about a lifetime. */
	const char *complaint;
	struct log_lock wanted, held;
	char owner[MAX_NAME];
	char comm[MAX_NAME], lock_holder[MAX_NAME];
	char release[MAX_NAME];
	char provider[MAX_NAME]; /* the first driver of an adapter in its list of modules */
	char loading[MAX_NAME]; /* the module from outside the tree that was being loaded */
	char unloaded[MAX_NAME]; /* the last module that had been unloaded */
	const char *architecture; /* NULL unless the log shows that it is not x86 */
	uint32_t pid, alloc_pid, free_pid;
	struct stale_access stale;
	/* The first words that are addresses in the kernel's memory, such as those of registers. */
	uint64_t addresses[MAX_ADDRESSES];
	unsigned int nr_addresses;
	long usage_count;
	bool has_count, wild_jump, fallout, too_deep;
	bool jumped_among_modules; /* the wild jump was to where modules have their code */
	bool lockup; /* a CPU was running for too long */
	bool crashed; /* it was printed for a panic, or comes from a vmcore */
	bool has_kdump;
	bool is_incident; /* it stands for a driver's messages, and has nothing else */
	bool headless; /* its kind comes from its frames, as the header was left out */
	bool rdma_worker; /* the module or the queue of its work item is of the RDMA stack */
	bool rdma_lock; /* the RDMA stack took one of the locks that it lists */
	bool known_as_rdma; /* a tracer knows more of its modules or addresses than the log says */
	bool refused; /* its message says that the object could not be destroyed */
	bool foreign; /* its message is not one of the RDMA stack's */
};

#endif
