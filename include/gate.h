/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a gate in a patched module asks BPF. They may be of different releases: only add at the end.
 */
#ifndef RDMALIFE_GATE_H
#define RDMALIFE_GATE_H

#include <linux/types.h>

#include "kinds.h"

enum gate_question {
	QUESTION_USE,
	QUESTION_LISTEN, /* a use that needs a finished bind */
	QUESTION_UNLOCK,
	QUESTION_DESTROY,
	QUESTION_RELEASE, /* may it be freed now? */
	QUESTION_LAST_RELEASE, /* the same; if not, it is leaked */
};

struct gate {
	__u64 object;
	__u64 cookie; /* BPF's own, kept while a release gate waits */
	__u16 kind;
	__u8 question;
	__u8 work_busy; /* the object's work item is queued or running */
	__u32 closed; /* the answer. It stays 0 if no program runs, so gates fail open */
};

#endif
