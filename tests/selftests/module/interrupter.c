// SPDX-License-Identifier: GPL-2.0
/*
 * While it is being loaded, it allocates and frees in a loop, and a timer interrupts that to do the
 * same at random depths of its stack. Nothing is leaked or misused.
 */
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/version.h>

#define NR_INTERRUPTS 4000
#define PERIOD_NS 500000
#define NR_DEPTHS 32

static struct hrtimer timer;
static unsigned int interrupts;

static noinline void allocate_and_free(unsigned int depth)
{
	if (depth)
		allocate_and_free(depth - 1);
	else
		kfree(kmalloc(64, GFP_ATOMIC));
}

static enum hrtimer_restart timer_runs(struct hrtimer *unused)
{
	for (int i = 0; i < 3; i++)
		allocate_and_free(get_random_u32() % NR_DEPTHS);
	WRITE_ONCE(interrupts, interrupts + 1);
	hrtimer_forward_now(&timer, PERIOD_NS);
	return HRTIMER_RESTART;
}

static int __init interrupter_init(void)
{
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED);
	timer.function = timer_runs;
#else
	hrtimer_setup(&timer, timer_runs, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED);
#endif
	hrtimer_start(&timer, PERIOD_NS, HRTIMER_MODE_REL_PINNED);
	while (READ_ONCE(interrupts) < NR_INTERRUPTS) {
		allocate_and_free(0);
		cond_resched();
	}
	hrtimer_cancel(&timer);
	return 0;
}
module_init(interrupter_init);

static void __exit interrupter_exit(void)
{
}
module_exit(interrupter_exit);

MODULE_DESCRIPTION(
	"Test only: allocates and frees in interrupts, on top of a task that does the same");
MODULE_LICENSE("GPL");
