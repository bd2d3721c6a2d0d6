// SPDX-License-Identifier: GPL-2.0
/* Puts the gates' questions to BPF. */
#include <linux/delay.h>
#include <linux/rcupdate.h>
#include <linux/workqueue.h>

#include "rdmalife_hooks.h"

#define CREATE_TRACE_POINTS
#include "gate_trace.h"

EACH_GATE(EXPORT_TRACEPOINT_SYMBOL_GPL, ;);

static unsigned int wait_ms = 5000;
module_param(wait_ms, uint, 0644);
MODULE_PARM_DESC(wait_ms, "How long a release gate waits before it leaks the object");

static DEFINE_SPINLOCK(leak_lock);
static unsigned long leaked_objects, leaked_bytes;
module_param(leaked_objects, ulong, 0444);
module_param(leaked_bytes, ulong, 0444);

#define TRACER_OF(name) trace_##name

/* The two busy kinds have tracepoints of their own, so that no other program runs for them. */
static __always_inline void ask(struct gate *gate)
{
	if (gate->kind == KIND_CM_ID)
		WITH_GATE(TRACER_OF, rdmalife_gate_rdma_cm)(gate);
	else if (gate->kind == KIND_UCMA_CTX)
		WITH_GATE(TRACER_OF, rdmalife_gate_rdma_ucm)(gate);
	else
		WITH_GATE(TRACER_OF, rdmalife_gate)(gate);
}

bool rdmalife_ask(enum gate_question question, enum kind kind, const void *object)
{
	struct gate gate = { .object = (unsigned long)object, .kind = kind, .question = question };

	ask(&gate);
	return gate.closed;
}
EXPORT_SYMBOL_GPL(rdmalife_ask);

bool rdmalife_wait(enum kind kind, const void *object, size_t size, struct work_struct *work,
		   struct module *owner)
{
	unsigned long deadline = jiffies + msecs_to_jiffies(READ_ONCE(wait_ms));
	struct gate gate = { .object = (unsigned long)object, .kind = kind };
	bool waited = false;

	might_sleep();
	/* Asking again and again needs no wake-up, which a killed tracer could not give. */
	for (;;) {
		bool last = time_after_eq(jiffies, deadline);

		gate.question = last ? QUESTION_LAST_RELEASE : QUESTION_RELEASE;
		gate.work_busy = work && work_busy(work);
		gate.closed = false;
		ask(&gate);
		if (!gate.closed || last)
			break;
		waited = true;
		msleep(20);
	}
	if (!gate.closed) {
		/* The last user may be between its put and the wake-up that follows. */
		if (waited)
			synchronize_rcu_tasks();
		return false;
	}

	__module_get(owner);
	spin_lock(&leak_lock);
	leaked_objects++;
	leaked_bytes += size;
	spin_unlock(&leak_lock);
	return true;
}
EXPORT_SYMBOL_GPL(rdmalife_wait);

MODULE_DESCRIPTION("Gates and quarantine for rdmalife's patched modules");
MODULE_LICENSE("GPL");
