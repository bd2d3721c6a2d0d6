// SPDX-License-Identifier: GPL-2.0
/*
 * For the checked runtime: what a busy host would do to it. Writing a scenario's name to the
 * parameter "run" fails if the runtime did more work than it should.
 */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/timer.h>
#include <trace/events/kmem.h>

#define NR_SMALL 30000
#define FEW_FREES 100

struct small {
	long value;
	struct rcu_head rcu;
};

static bool throwaway;
module_param(throwaway, bool, 0444);

static struct small *from_timer;
static unsigned int frees;
static long sink;

static noinline struct small *new_small(void)
{
	return kzalloc(sizeof(struct small), GFP_ATOMIC);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): the misuse is what is tested. */

static void allocate_in_timer(struct timer_list *timer)
{
	WRITE_ONCE(from_timer, new_small() ?: ZERO_SIZE_PTR);
}

static DEFINE_TIMER(timer, allocate_in_timer);

/*
 * The timer interrupts this function, which must not be in the allocation's stack. Linux 6.1 leaves
 * timers to ksoftirqd while that is awake, so it may have to be given the CPU first.
 */
static noinline int spin_under_timer(void)
{
	bool has_fired = false;

	from_timer = NULL;
	while (!has_fired) {
		kfree(xchg(&from_timer, NULL));
		usleep_range(10000, 20000);
		timer.expires = jiffies + 2;
		add_timer_on(&timer, get_cpu());
		while (!READ_ONCE(from_timer) && time_before(jiffies, timer.expires + HZ / 10))
			cpu_relax();
		has_fired = READ_ONCE(from_timer);
		put_cpu();
		while (!READ_ONCE(from_timer))
			usleep_range(1000, 2000);
	}
	if (ZERO_OR_NULL_PTR(from_timer))
		return -ENOMEM;
	kfree(from_timer);
	WRITE_ONCE(sink, READ_ONCE(from_timer->value));
	return 0;
}

static void count_free(void *task, unsigned long caller, const void *object)
{
	frees += current == task;
}

/* The oldest in a full quarantine are small ones, and a large one comes with interrupts off. */
static int free_large_after_small(void)
{
	void *large = kmalloc(SZ_1M, GFP_KERNEL);
	int i;

	if (!large || register_trace_kfree(count_free, current))
		return -ENOMEM;
	for (i = 0; i < NR_SMALL / 2; i++)
		kfree(new_small());
	for (i = 0; i < 15 * 16; i++)
		kfree(kmalloc(SZ_64K, GFP_KERNEL));
	local_irq_disable();
	frees = 0;
	kfree(large);
	i = frees;
	local_irq_enable();
	unregister_trace_kfree(count_free, current);
	tracepoint_synchronize_unregister();
	pr_info("crowd: one free caused %d\n", i);
	return i < FEW_FREES ? 0 : -E2BIG;
}

static u64 time_to_read(const struct small *small)
{
	u64 least = U64_MAX;
	int i;

	for (i = 0; i < 50; i++) {
		u64 start = ktime_get_ns();

		WRITE_ONCE(sink, READ_ONCE(small->value));
		least = min(least, ktime_get_ns() - start);
	}
	return least;
}

/* These reads are legal, and each has to find its object in the quarantine. */
static int read_old_and_new(void)
{
	struct small *old = new_small(), *new = new_small();
	u64 old_ns, new_ns;
	int i;

	if (!old || !new)
		return -ENOMEM;
	rcu_read_lock();
	kfree_rcu(old, rcu);
	for (i = 0; i < NR_SMALL; i++)
		kfree(new_small());
	kfree_rcu(new, rcu);
	old_ns = time_to_read(old);
	new_ns = time_to_read(new);
	rcu_read_unlock();
	pr_info("crowd: reading took %llu ns for the oldest, %llu for the newest\n", old_ns,
		new_ns);
	return old_ns < 10 * new_ns ? 0 : -ETIME;
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */

/*
 * With rcu_expedited set, synchronize_rcu() returns while this ordinary grace period still goes on,
 * and so satisfies no cookie that was taken during it.
 */
static int free_during_grace_period(void)
{
	struct small *small = new_small();

	start_poll_synchronize_rcu();
	usleep_range(200, 300);
	kfree_rcu(small, rcu);
	return 0;
}

static int run(const char *name, const struct kernel_param *parameter)
{
	if (!throwaway)
		return -EPERM;
	if (sysfs_streq(name, "interrupt"))
		return spin_under_timer();
	if (sysfs_streq(name, "large"))
		return free_large_after_small();
	if (sysfs_streq(name, "lookup"))
		return read_old_and_new();
	return sysfs_streq(name, "grace") ? free_during_grace_period() : -EINVAL;
}
module_param_call(run, run, NULL, NULL, 0200);

MODULE_DESCRIPTION("Test only: crowds the checked modules' runtime");
MODULE_LICENSE("GPL");
