/* SPDX-License-Identifier: GPL-2.0 */
/* The gates, for the patched modules. With no enforcing tracer, each is a patched-out branch. */
#ifndef RDMALIFE_RDMALIFE_HOOKS_H
#define RDMALIFE_RDMALIFE_HOOKS_H

#include <linux/module.h>
#include <linux/slab.h>
#include <linux/tracepoint.h>

#include "gate.h"

struct work_struct;

/* Since 6.16, which brought this macro, a tracepoint that is no event gets a suffix to its name. */
#ifdef DECLARE_TRACE_EVENT
#define WITH_GATE(macro, name) macro(name##_tp)
#else
#define WITH_GATE(macro, name) macro(name)
#endif
#define EACH_GATE(macro, between)                                                       \
	WITH_GATE(macro, rdmalife_gate) between WITH_GATE(macro, rdmalife_gate_rdma_cm) \
	between WITH_GATE(macro, rdmalife_gate_rdma_ucm)

EACH_GATE(DECLARE_TRACEPOINT, ;);
#define rdmalife_enforcing() (EACH_GATE(tracepoint_enabled, ||))

bool rdmalife_ask(enum gate_question question, enum kind kind, const void *object);
bool rdmalife_wait(enum kind kind, const void *object, size_t size, struct work_struct *work,
		   struct module *owner);
void rdmalife_quarantine(void *object);

/* A use gate. It does not touch the object, and never sleeps. */
#define rdmalife_refused_to(question, kind, object) \
	(rdmalife_enforcing() && rdmalife_ask(question, kind, object))
#define rdmalife_refused(kind, object) rdmalife_refused_to(QUESTION_USE, kind, object)

/*
 * A release gate. It sleeps while other tasks are inside the object, or "work" is busy. If they
 * outlast the bound, it pins the calling module and returns true: the caller must then leave the
 * object, and all that it points at, allocated.
 */
#define rdmalife_must_leak(kind, object, work) \
	(rdmalife_enforcing() && rdmalife_wait(kind, object, sizeof(*(object)), work, THIS_MODULE))

static inline void rdmalife_free_id(void *id)
{
	if (rdmalife_enforcing())
		rdmalife_quarantine(id);
	else
		kfree(id);
}

#endif
