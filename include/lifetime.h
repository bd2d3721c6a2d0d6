/* SPDX-License-Identifier: GPL-2.0 */
/* The vocabulary of the lifetime engine, and what it keeps about an object. */
#ifndef RDMALIFE_LIFETIME_H
#define RDMALIFE_LIFETIME_H

#include <linux/types.h>

#include "kinds.h"

/* clang-format off */
#define RULES(X)					\
	X(USE_AFTER_FREE,     "use-after-free")		\
	X(FREE_WHILE_IN_USE,  "free-while-in-use")	\
	X(DOUBLE_DESTROY,     "double-destroy")		\
	X(USE_BEFORE_INIT,    "use-before-init")	\
	X(NULL_OBJECT,	      "null-object")		\
	X(DESTROY_IN_HANDLER, "destroy-in-handler")	\
	X(REF_UNDERFLOW,      "ref-underflow")		\
	X(STUCK_TEARDOWN,     "stuck-teardown")		\
	X(LEAK,		      "leak")			\
	X(KERNEL_REPORT,      "kernel-report")

/* What became of a finding. */
#define ACTIONS(X)			\
	X(REPORTED,  "reported")	\
	X(REFUSED,   "refused")		\
	X(DELAYED,   "delayed")		\
	X(LEAKED,    "leaked")		\
	X(CONTAINED, "contained")

/* What can happen to an object. */
#define OPS(X)			\
	X(CREATE,  "create")	\
	X(ADOPT,   "adopt")	\
	X(CALL,	   "call")	\
	X(HANDLER, "handler")	\
	X(HOLD,	   "hold")	\
	X(PUT,	   "put")	\
	X(DESTROY, "destroy")	\
	X(FREE,	   "free")

/* The ways in which the tracer can fail to see. */
#define LOSSES(X)			\
	X(PROBES,     "probes")		\
	X(CALLS,      "calls")		\
	X(OBJECTS,    "objects")	\
	X(USERS,      "users")		\
	X(STACKS,     "stacks")		\
	X(FINDINGS,   "findings")	\
	X(EVENTS,     "events")		\
	X(REFERENCES, "references")	\
	X(TEARDOWNS,  "teardowns")	\
	X(HOLDERS,    "holders")	\
	X(MODULES,    "modules")	\
	X(OUTAGES,    "outages")	\
	X(FREES,      "frees")		\
	X(POINTERS,   "pointers")	\
	X(OOPSES,     "oopses")		\
	X(LOG,	      "log")		\
	X(ALLOCATIONS, "allocations")	\
	X(CHECKS,     "checks")	\
	X(PATHS,      "paths")

#define AS_NAME(id, name) name,
#define AS_ACTION(id, name) ACTION_##id,
#define AS_RULE(id, name) RULE_##id,
#define AS_OP(id, name) OP_##id,
#define AS_LOSS(id, name) LOSS_##id,
enum action { ACTIONS(AS_ACTION) NR_ACTIONS };
enum rule { RULES(AS_RULE) NR_RULES };
enum op { OPS(AS_OP) NR_OPS };
enum loss { LOSSES(AS_LOSS) NR_LOSSES };
/* clang-format on */

enum state {
	STATE_LIVE,
	STATE_DYING,
	STATE_FREED, /* the record is now a tombstone */
	STATE_EVICTED, /* it is being deleted from the table */
};

#define COMM_LEN 16
#define NAME_LEN 40
#define NR_USERS 3
#define NR_STEPS 8

/* A task inside a probed call. The last three fields prove later that it is still there. */
struct use {
	union {
		__u64 who; /* claimed and released as one word; 0 when vacant */
		struct {
			__u16 site;
			__u8 role;
			__u8 has_return_flag : 1; /* see use_is_over() */
			__u8 by_kprobe : 1;
			__u32 pid;
		};
	};
	__u64 task;
	__u64 return_slot;
	__u64 return_address; /* or the function's own: see leaves_caller_unread() */
};

/* The fields above, as bits of "who". */
#define WHO_SITE 0xffffULL
#define WHO_ROLE 0xff0000ULL
#define WHO_HAS_RETURN_FLAG (1ULL << 24)
#define WHO_BY_KPROBE (1ULL << 25)
#define WHO_PID (~0ULL << 32)

/* One line of an object's history. */
struct step {
	__u64 time;
	__u32 pid;
	__u16 site;
	__u8 op;
	__u8 detail; /* for OP_HANDLER, the rdma_cm event */
};

struct owner {
	__u64 code; /* a stack of one frame, in the module that the object serves */
	__u64 cgroup;
	__u32 pid; /* 0 where no process is known */
	__u32 netns;
	char comm[COMM_LEN];
};

/* All that the tracer keeps about one object. */
struct record {
	/* An enum state. While dying, the high half is the destroyer's pid. */
	__u64 state;
	__u64 generation;
	__u64 alloc_stack;
	__u64 free_stack;
	__u64 freed_at;
	__u64 neighbour; /* of a list node in the object, at "node_offset" */
	struct step birth;
	struct step death;
	struct owner owner;
	struct use destroyer;
	char destroyer_comm[COMM_LEN];
	char name[NAME_LEN];
	struct use users[NR_USERS];
	__s32 unnamed_users; /* those that found no room above */
	__u32 nr_steps;
	__u8 destroyed_twice;
	__u8 in_graveyard; /* its key is in the queue of tombstones */
	__u8 contested; /* others had references when its destruction began */
	__u8 one_path; /* it was made by a call with FACT_ONE_PATH */
	__u16 node_offset;
	struct step steps[NR_STEPS];
};

/* With the hash map's 64 bytes, a record fills a 512-byte slab object. One more doubles that. */
_Static_assert(sizeof(struct record) <= 448, "struct record outgrew its slab");

/* The top byte of a kernel address is all ones, so a key drops it to make room for the kind. */
#define MAX_KINDS 64
#define RECORD_KEY(address, kind) ((__u64)(address) << 8 | (kind))
#define KEY_KIND(key) ((enum kind)((key) % MAX_KINDS))
#define KEY_ADDRESS(key) ((key) >> 8 | 0xffULL << 56)
_Static_assert(NR_KINDS <= MAX_KINDS, "a set of kinds no longer fits in a word");

#endif
