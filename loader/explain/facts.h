/* SPDX-License-Identifier: GPL-2.0 */
/* What the stacks of a report show. */
#ifndef RDMALIFE_EXPLAIN_FACTS_H
#define RDMALIFE_EXPLAIN_FACTS_H

#include "explain/core_warnings.h"
#include "explain/hosts.h"
#include "explain/incidents.h"
#include "explain/teardowns.h"

enum root_cause {
	CAUSE_UNKNOWN,
	CAUSE_FIRMWARE,
	CAUSE_PEER_MEMORY,
	CAUSE_MISMATCH,
	CAUSE_SLOW,
	CAUSE_EXHAUSTION,
	CAUSE_COMPLETION,
};

struct facts {
	const struct log_report *report;
	/* The instruction pointer's frames, and then the trace. */
	struct log_stack stack;
	const char *function, *inlined, *made_in, *freed_in;
	const char *module; /* the innermost that is not of the RDMA core, or NULL */
	const struct core_warning *warning;
	const struct ulp_teardown *ulp; /* the one that the task is blocked in, or NULL */
	/* These two are from the log's other lines. The tracer has neither. */
	struct boot_facts boot;
	const struct incident *incident;
	const char *release; /* empty if the log does not show it */
	enum root_cause cause;
};

/* "report" must be set. */
void gather_facts(struct facts *facts);
/* Whether the report's kind is in the list. */
bool is_kind(const struct facts *facts, const char *list);
/* The innermost frame that is to blame. An inlined one counts if "or_inlined", or if no other does.
 */
const char *first_culprit(const struct log_stack *stack, bool or_inlined);
/* The innermost function that has called into the RDMA core from outside, or NULL. */
const char *first_outsider(const struct log_stack *stack);
/* The innermost function of the RDMA stack, or NULL. */
const char *first_insider(const struct log_stack *stack);
bool passes_through(const struct log_stack *stack, const char *functions);
bool has_frame(const struct log_stack *stack, bool (*is_wanted)(const char *function));
/* Whether the task is blocked, by the header or by the top of a stack that has none. */
bool is_hang(const struct facts *facts);
/* Whether the report is of a check, such as lockdep, that says nothing about a lifetime. */
bool is_other_check(const struct facts *facts);
/* Whether it ran code at an address that has no name, after a module had been unloaded. */
bool ran_unloaded_code(const struct facts *facts);
/* Whether the report ends before its first stack. */
bool is_cut_short(const struct facts *facts);
/* The same, for a kind of report that always has one. */
bool lacks_stack(const struct facts *facts);
/* Whether it was printed while the host was going down. */
bool follows_panic(const struct facts *facts);
/* How many of the incident's quotes are above the report. */
unsigned int nr_quotes_of(const struct facts *facts);
bool is_rdma(const struct log_stack *stack);
/* Whether the task is a worker that runs an item of the RDMA stack's. */
bool runs_rdma_work(const struct facts *facts);

#endif
