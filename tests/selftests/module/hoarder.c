// SPDX-License-Identifier: GPL-2.0
/*
 * A module that has nothing to do with RDMA, and that keeps, leaks and misuses plain memory.
 * Writing a scenario's name to /proc/hoarder runs it.
 */
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/percpu-refcount.h>
#include <linux/proc_fs.h>
#include <linux/random.h>
#include <linux/skbuff.h>
#include <linux/slab.h>
#include <linux/version.h>
#include <linux/vmalloc.h>
#include <net/sock.h>

#define CACHED 8

struct job {
	long padding[5];
	struct delayed_work work;
	struct timer_list timer;
	struct hrtimer hrtimer;
	struct tasklet_struct tasklet;
	struct rcu_head rcu;
};

static bool throwaway;
module_param(throwaway, bool, 0444);

static struct kmem_cache *jobs;
static void *cache[CACHED], *newest;
/* Before each entry are stale pointers into it, such as earlier users of an address leave in old
 * rings. */
static struct {
	char *stale[12];
	struct job *job;
} table[CACHED];
/* The compiler must not see that nothing reads what is leaked. */
static void *sink;
static void **volatile nowhere;

static noinline void fill_cache(void)
{
	int i;

	for (i = 0; i < CACHED; i++)
		cache[i] = cache[i] ?: kmalloc(300, GFP_KERNEL);
}

static noinline void replace_newest(void)
{
	kfree(newest);
	newest = kmalloc(500, GFP_KERNEL);
}

/* Each call replaces the next entry of a table, which the first fills. */
static noinline void renew_table(void)
{
	static unsigned int next;
	int i, j;

	if (table[next].job)
		kfree_rcu(table[next].job, rcu);
	table[next].job = NULL;
	next = (next + 1) % CACHED;
	for (i = 0; i < CACHED; i++) {
		table[i].job = table[i].job ?: kzalloc(sizeof(struct job), GFP_KERNEL);
		for (j = 0; j < ARRAY_SIZE(table[i].stale); j++)
			WRITE_ONCE(table[i].stale[j],
				   (char *)table[i].job + 1 + i * ARRAY_SIZE(table[i].stale) + j);
	}
}

static noinline void leak_buffer(void)
{
	WRITE_ONCE(sink, kmalloc(1234, GFP_KERNEL));
}

static noinline void leak_from_cache(void)
{
	WRITE_ONCE(sink, kmem_cache_alloc(jobs, GFP_KERNEL));
}

static noinline void leak_area(void)
{
	WRITE_ONCE(sink, vzalloc(3000000));
}

static noinline void leak_percpu(void)
{
	WRITE_ONCE(sink, (void __force *)alloc_percpu(u64[3]));
}

static noinline void leak_text(void)
{
	WRITE_ONCE(sink, kstrdup("copied", GFP_KERNEL));
	WRITE_ONCE(sink, kasprintf(GFP_KERNEL, "%s %d", "printed", 1));
}

static void never_released(struct percpu_ref *counter)
{
}

static noinline void leak_counter(void)
{
	struct percpu_ref counter;

	WARN_ON(percpu_ref_init(&counter, never_released, 0, GFP_KERNEL));
}

static noinline void leak_socket(void)
{
	struct socket *socket;

	WARN_ON(sock_create_kern(&init_net, AF_INET, SOCK_STREAM, IPPROTO_TCP, &socket));
}

static noinline void leak_packet(void)
{
	WRITE_ONCE(sink, alloc_skb(700, GFP_KERNEL));
}

static noinline void forget_last(void)
{
	WRITE_ONCE(sink, NULL);
}

#ifdef kmalloc_nolock
static noinline void use_new_allocator(void)
{
	WRITE_ONCE(sink, kmalloc_nolock(8, 0, NUMA_NO_NODE));
	kfree_nolock(sink);
}
#endif

static void work_runs(struct work_struct *work)
{
}

static void work_frees_itself(struct work_struct *work)
{
	kfree(container_of(to_delayed_work(work), struct job, work));
}

static void timer_runs(struct timer_list *timer)
{
}

static enum hrtimer_restart hrtimer_runs(struct hrtimer *timer)
{
	return HRTIMER_NORESTART;
}

static void start_hrtimer(struct job *job)
{
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
	hrtimer_init(&job->hrtimer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	job->hrtimer.function = hrtimer_runs;
#else
	hrtimer_setup(&job->hrtimer, hrtimer_runs, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
#endif
	hrtimer_start(&job->hrtimer, ktime_set(100, 0), HRTIMER_MODE_REL);
}

static void tasklet_runs(struct tasklet_struct *tasklet)
{
}

static void rcu_runs(struct rcu_head *head)
{
}

static void rcu_frees(struct rcu_head *head)
{
	kfree(container_of(head, struct job, rcu));
}

static noinline struct job *new_job(work_func_t function)
{
	struct job *job = kzalloc(sizeof(*job), GFP_KERNEL | __GFP_NOFAIL);

	INIT_DELAYED_WORK(&job->work, function);
	timer_setup(&job->timer, timer_runs, 0);
	tasklet_setup(&job->tasklet, tasklet_runs);
	return job;
}

static noinline void free_in_bulk(void)
{
	void *batch[4];
	int i;

	for (i = 0; i < ARRAY_SIZE(batch); i++)
		batch[i] = kmem_cache_alloc(jobs, GFP_KERNEL | __GFP_NOFAIL);
	kmem_cache_free_bulk(jobs, ARRAY_SIZE(batch), batch);
}

/* Every legal way to end an allocation's life. */
static noinline void behave(void)
{
	struct job *job = new_job(work_runs);
	void *batch[4];
	int i;

	schedule_delayed_work(&job->work, HZ);
	mod_timer(&job->timer, jiffies + HZ);
	start_hrtimer(job);
	tasklet_schedule(&job->tasklet);
	call_rcu(&job->rcu, rcu_runs);
	cancel_delayed_work_sync(&job->work);
	timer_delete_sync(&job->timer);
	hrtimer_cancel(&job->hrtimer);
	tasklet_kill(&job->tasklet);
	rcu_barrier();
	kfree(job);

	schedule_delayed_work(&new_job(work_frees_itself)->work, 0);
	call_rcu(&new_job(work_runs)->rcu, rcu_frees);
	job = new_job(work_runs);
	kfree_rcu(job, rcu);
	vfree(vmalloc(8192));
	kvfree(kvmalloc(100, GFP_KERNEL));
	free_percpu(alloc_percpu(long));
	kfree_skb(alloc_skb(100, GFP_KERNEL));

	/* The bulk calls hand the same addresses out again, with no tracepoint. */
	free_in_bulk();
	if (kmem_cache_alloc_bulk(jobs, GFP_KERNEL, ARRAY_SIZE(batch), batch))
		for (i = 0; i < ARRAY_SIZE(batch); i++)
			kmem_cache_free(jobs, batch[i]);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): the misuse is what is tested. */

/* Nobody else gets the objects of this module's cache, so the guest outlives their misuse. */
static noinline struct job *new_private_job(void)
{
	struct job *job = kmem_cache_alloc(jobs, GFP_KERNEL | __GFP_NOFAIL);

	INIT_DELAYED_WORK(&job->work, work_runs);
	timer_setup(&job->timer, timer_runs, 0);
	tasklet_setup(&job->tasklet, tasklet_runs);
	return job;
}

static noinline void free_with_work(void)
{
	struct job *job = new_private_job();

	schedule_delayed_work(&job->work, 100UL * HZ);
	kmem_cache_free(jobs, job);
	cancel_delayed_work_sync(&job->work);
}

static noinline void free_with_timer(void)
{
	struct job *job = new_private_job();

	mod_timer(&job->timer, jiffies + 100UL * HZ);
	kmem_cache_free(jobs, job);
	timer_delete_sync(&job->timer);
}

static noinline void free_with_hrtimer(void)
{
	struct job *job = new_private_job();

	start_hrtimer(job);
	kmem_cache_free(jobs, job);
	hrtimer_cancel(&job->hrtimer);
}

static noinline void free_scheduled(void (*schedule_tasklet)(struct tasklet_struct *))
{
	struct job *job = new_private_job();

	local_bh_disable();
	schedule_tasklet(&job->tasklet);
	kmem_cache_free(jobs, job);
	local_bh_enable();
	msleep(100);
}

static noinline void free_with_tasklet(void)
{
	free_scheduled(tasklet_schedule);
	barrier(); /* A tail call would leave this function out of the stack. */
}

static noinline void free_with_high_tasklet(void)
{
	free_scheduled(tasklet_hi_schedule);
	barrier();
}

static noinline void free_with_rcu(void)
{
	struct job *job = new_private_job();

	rcu_read_lock();
	call_rcu(&job->rcu, rcu_runs);
	kmem_cache_free(jobs, job);
	rcu_read_unlock();
	rcu_barrier();
}

static noinline void queue_after_free(void)
{
	struct job *job = new_private_job();

	kmem_cache_free(jobs, job);
	schedule_delayed_work(&job->work, 0);
	msleep(100);
}

/* The slab only notices a second free of the object that it was last given. */
static noinline void free_twice(void)
{
	struct job *job = new_private_job(), *other = new_private_job();

	kmem_cache_free(jobs, job);
	kmem_cache_free(jobs, other);
	kmem_cache_free(jobs, job);
}

static noinline void free_area_twice(void)
{
	void *area = vmalloc(8192);

	vfree(area);
	vfree(area);
}

static noinline void read_after_free(void)
{
	struct job *job = new_job(work_runs);

	kfree(job);
	WRITE_ONCE(sink, (void *)READ_ONCE(job->padding[2]));
}

static noinline void read_large_after_free(void)
{
	char *large = kmalloc(SZ_2M, GFP_KERNEL);

	kfree(large);
	if (large)
		WRITE_ONCE(sink, READ_ONCE(*(void **)(large + SZ_1M)));
}

static noinline void read_text_after_free(void)
{
	char *text = kasprintf(GFP_KERNEL, "%s %d", "some longer text", 1);

	kfree(text);
	if (text)
		WRITE_ONCE(sink, READ_ONCE(*(void **)text));
}

static noinline void clear_after_free(void)
{
	struct job *job = new_private_job();
	size_t size = 3 * sizeof(long);

	OPTIMIZER_HIDE_VAR(size);
	kmem_cache_free(jobs, job);
	memset(&job->padding[1], 0, size);
}

static noinline void count_after_free(void)
{
	struct job *job = new_private_job();

	kmem_cache_free(jobs, job);
	atomic_long_inc((atomic_long_t *)&job->padding[4]);
}

static noinline void cancel_after_free(void)
{
	struct job *job = new_job(work_runs);

	kfree(job);
	timer_delete_sync(&job->timer);
}

/* Only the second read is late. */
static noinline void read_after_grace(void)
{
	struct job *job = new_job(work_runs);

	rcu_read_lock();
	kfree_rcu(job, rcu);
	WRITE_ONCE(sink, (void *)READ_ONCE(job->padding[0]));
	rcu_read_unlock();
	synchronize_rcu();
	WRITE_ONCE(sink, (void *)READ_ONCE(job->padding[1]));
}

static noinline void read_closed_socket(void)
{
	struct socket *socket;

	if (WARN_ON(sock_create_kern(&init_net, AF_INET, SOCK_STREAM, IPPROTO_TCP, &socket)))
		return;
	sock_release(socket);
	WRITE_ONCE(sink, READ_ONCE(socket->sk));
}

static noinline void have_kernel_write(void)
{
	struct job *job = new_private_job();

	kmem_cache_free(jobs, job);
	get_random_bytes(job->padding, sizeof(job->padding));
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */

static noinline void read_nowhere(void)
{
	WRITE_ONCE(sink, *nowhere);
}

static noinline void free_much(void)
{
	int i;

	for (i = 0; i < 20000; i++) {
		void *buffer = kmalloc(i % 20 ? 64 : 65536, GFP_KERNEL);

		OPTIMIZER_HIDE_VAR(buffer);
		kfree(buffer);
	}
}

static noinline void keep_many(void)
{
	int i;

	for (i = 0; i < 500; i++)
		leak_buffer();
}

/* clang-format off */
#define SCENARIO(function) { #function, function }
/* clang-format on */

static const struct {
	const char *name;
	void (*run)(void);
} scenarios[] = {
	SCENARIO(fill_cache),
	SCENARIO(replace_newest),
	SCENARIO(behave),
	SCENARIO(leak_buffer),
	SCENARIO(leak_from_cache),
	SCENARIO(leak_area),
	SCENARIO(leak_percpu),
	SCENARIO(leak_text),
	SCENARIO(leak_counter),
	SCENARIO(leak_socket),
	SCENARIO(leak_packet),
	SCENARIO(free_with_work),
	SCENARIO(free_with_timer),
	SCENARIO(free_with_tasklet),
	SCENARIO(free_with_rcu),
	SCENARIO(queue_after_free),
	SCENARIO(free_twice),
	SCENARIO(free_area_twice),
	SCENARIO(read_after_free),
	SCENARIO(read_large_after_free),
	SCENARIO(read_text_after_free),
	SCENARIO(clear_after_free),
	SCENARIO(count_after_free),
	SCENARIO(cancel_after_free),
	SCENARIO(read_after_grace),
	SCENARIO(read_closed_socket),
	SCENARIO(have_kernel_write),
	SCENARIO(read_nowhere),
	SCENARIO(free_much),
	SCENARIO(keep_many),
	SCENARIO(free_in_bulk),
	SCENARIO(renew_table),
	SCENARIO(free_with_hrtimer),
	SCENARIO(free_with_high_tasklet),
	SCENARIO(forget_last),
#ifdef kmalloc_nolock
	SCENARIO(use_new_allocator),
#endif
};

static ssize_t run(struct file *file, const char __user *user, size_t length, loff_t *offset)
{
	char line[64] = "";
	int i;

	if (length >= sizeof(line) || copy_from_user(line, user, length))
		return -EINVAL;
	for (i = 0; i < ARRAY_SIZE(scenarios); i++) {
		if (sysfs_streq(scenarios[i].name, line)) {
			scenarios[i].run();
			return (ssize_t)length;
		}
	}
	return -ENOENT;
}

static const struct proc_ops ops = { .proc_write = run };

/* With a constructor, a cache is merged with no other, and keeps its free list out of the objects.
 */
static void construct(void *job)
{
}

static int __init hoarder_init(void)
{
	if (!throwaway)
		return -EPERM;
	/* This form has an argument on the stack, which the checked runtime must pass on. */
	jobs = kmem_cache_create_usercopy("hoarder", sizeof(struct job), 0, 0, 0, 0, construct);
	return jobs && proc_create("hoarder", 0200, NULL, &ops) ? 0 : -ENOMEM;
}
module_init(hoarder_init);

/* The cache is not destroyed: that warns if something has leaked from it. */
static void __exit hoarder_exit(void)
{
	int i;

	remove_proc_entry("hoarder", NULL);
	rcu_barrier();
	msleep(100);
	for (i = 0; i < CACHED; i++) {
		kfree(cache[i]);
		kfree(table[i].job);
	}
	kfree(newest);
}
module_exit(hoarder_exit);

MODULE_DESCRIPTION("Test only: keeps, leaks and misuses memory");
MODULE_LICENSE("GPL");
