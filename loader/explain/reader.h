/* SPDX-License-Identifier: GPL-2.0 */
/* Following what one task on one host prints, and finding its reports. */
#ifndef RDMALIFE_EXPLAIN_READER_H
#define RDMALIFE_EXPLAIN_READER_H

#include "explain/words.h"

typedef void (*report_fn)(void *context, const struct log_report *report);

struct reader {
	struct words words;
	struct log_report report; /* open while it has a kind */
	struct log_stack *section; /* where frames go, or NULL */
	report_fn take;
	void *context;
	unsigned int idle; /* words since the last that meant anything */
	unsigned int expect_place; /* words within which the instruction pointer's frame may come */
	bool had_trace, had_report, aftermath, null_hint;
};

/* Deals with the first of the words, and drops those that it has used. */
void reader_step(struct reader *reader);
void reader_end_report(struct reader *reader);

#endif
