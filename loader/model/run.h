/* SPDX-License-Identifier: GPL-2.0 */
/* What a trace says beside its findings, from its start to its summary. */
#ifndef RDMALIFE_MODEL_RUN_H
#define RDMALIFE_MODEL_RUN_H

#include "model/object.h"

struct probe {
	const char *function, *module, *kind, *state, *problem;
};

struct probes LIST_OF(struct probe);

/* The limits and counts of the module that serves the gates. */
struct hooks {
	int64_t wait_ms, quarantine, quarantined, quarantined_bytes, leaked_objects, leaked_bytes;
};

struct enforcement {
	struct texts gated;
	const char *level;
	int64_t commands_denied;
	struct hooks *hooks;
};

struct start {
	double time;
	int64_t schema;
	const char *kernel;
	struct probes probes;
	struct enforcement *enforcement;
	bool continued;
	int64_t findings; /* in the files before a rotation */
};

struct module_change {
	double time;
	const char *name, *state;
	struct probes probes;
};

struct event {
	struct moment moment;
	const char *comm;
	struct object object;
	struct stack stack;
};

/* The end of a teardown that was reported as stuck. */
struct ending {
	double time;
	const char *state;
	int64_t finding;
	struct object object;
	double seconds;
};

/* Where a watched netdev was held and put. */
struct place {
	struct stack stack;
	int64_t holds, puts;
};

struct places LIST_OF(struct place);

struct watched {
	const char *name;
	int64_t holds, puts;
	struct places places;
};

struct repeat {
	int64_t id;
	const char *rule, *function;
	int64_t count;
};

/* The modules that a verdict is about, and the RDMA modules that it is not. */
struct coverage {
	struct texts probed, heap, checked, unseen;
};

/* Of an exploration. Those that are unrepeated were met once, and then in no run again. */
struct path_counts {
	int64_t taken, left, unrepeated;
};

struct summary {
	double time;
	struct counts created, adopted, live, by_rule, actions, losses;
	int64_t findings, suppressed, stuck, lost;
	struct enforcement *enforcement;
	bool complete;
	struct coverage *covered;
	struct maybe_seconds least_kept; /* by the checked modules' quarantine */
	/* Only the summary at the end of a trace has the rest. */
	struct path_counts *paths;
	struct maybe_int records, command_status;
	struct watched_list LIST_OF(struct watched) netdevs;
	struct repeats LIST_OF(struct repeat) repeats;
};

struct failure {
	const char *message;
	int64_t status;
};

#endif
