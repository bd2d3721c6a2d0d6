/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A task that is preempted inside a program keeps that busy, and the kernel skips it for every
 * other task of the CPU. So where tracepoints leave preemption on, long work is done with it off.
 */
#ifndef RDMALIFE_PREEMPTION_H
#define RDMALIFE_PREEMPTION_H

#include "kernel.h"

extern void bpf_preempt_disable(void) __ksym __weak;
extern void bpf_preempt_enable(void) __ksym __weak;
extern void bpf_local_irq_save(unsigned long *flags) __ksym __weak;
extern void bpf_local_irq_restore(unsigned long *flags) __ksym __weak;

/*
 * With interrupts on, this would be the very place of a preemption that has been put off. With them
 * off, that waits for the next such place, which is just after the program.
 */
static __always_inline void allow_preemption(void)
{
	unsigned long flags;

	bpf_local_irq_save(&flags);
	bpf_preempt_enable();
	bpf_local_irq_restore(&flags);
}

#define UNPREEMPTED(statement)                   \
	do {                                     \
		if (settings.preempted_anywhere) \
			bpf_preempt_disable();   \
		statement;                       \
		if (settings.preempted_anywhere) \
			allow_preemption();      \
	} while (0)

#endif
