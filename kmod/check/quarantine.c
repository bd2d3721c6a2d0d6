// SPDX-License-Identifier: GPL-2.0
/*
 * Each CPU gathers what it frees in a batch of its own. Full batches join one queue, and leave it
 * whole, so the machine's lock is taken once for a batch, and one CPU can still use all the room.
 * Those that need a task to free them are few, and go singly through two rings.
 */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "poison.h"
#include "quarantine.h"

/* A socket pins its module and its namespace, so it cannot stay for long. */
#define BRIEF_STAY (3UL * HZ)
#define RING_PLACES 4096UL
/* The other slow ones go after that time too, once they have this part of the bytes or places. */
#define RESTING_SHARE 4
/* A batch is full at either of these. The batches have a place for each MEAN_SIZE bytes. */
#define BATCH_PLACES 16
#define MEAN_SIZE 512
#define BATCH_BYTES (2UL * BATCH_PLACES * MEAN_SIZE)
/* One free drives out about so many objects at most. A worker then makes the rest of the room. */
#define MAX_EVICTIONS 64
/* So many batches are kept vacant, for those that have made room and not yet used it. */
#define VACANT_BATCHES (32 + num_possible_cpus())

struct batch {
	struct list_head link;
	unsigned long count, bytes;
	struct freed_object entries[BATCH_PLACES];
};

/* Its lock comes before the machine's. Other CPUs take it only to flush or to count. */
struct gatherer {
	raw_spinlock_t lock;
	struct batch *batch;
};

/* The oldest is at "tail". Both ends only count up. */
struct ring {
	struct freed_object *entries;
	unsigned long head, tail, bytes;
};

struct quarantine_counts quarantined;

static DEFINE_PER_CPU(struct gatherer,
		      gatherers) = { .lock = __RAW_SPIN_LOCK_UNLOCKED(gatherers.lock) };
static DEFINE_RAW_SPINLOCK(lock);
static struct batch *batches;
static LIST_HEAD(queue);
static LIST_HEAD(vacant);
static unsigned long nr_vacant, nr_joined, nr_left;
static struct ring resting, brief;
static unsigned long limit;
/* Held while slow ones are on their way out, so that a flush waits for them. */
static DEFINE_MUTEX(slow_mutex);

static void tend(struct work_struct *work);
static DECLARE_DELAYED_WORK(tending, tend);
static void trim(struct work_struct *work);
static DECLARE_WORK(trimming, trim);

int quarantine_init(unsigned long max_bytes)
{
	unsigned long count =
		max_bytes / MEAN_SIZE / BATCH_PLACES + num_possible_cpus() + VACANT_BATCHES;

	/* What is taken off is for the batches that are being filled. */
	limit = max_bytes - min(max_bytes / 8, num_online_cpus() * BATCH_BYTES);
	batches = kvcalloc(count, sizeof(*batches), GFP_KERNEL);
	resting.entries = kvcalloc(RING_PLACES, sizeof(*resting.entries), GFP_KERNEL);
	brief.entries = kvcalloc(RING_PLACES, sizeof(*brief.entries), GFP_KERNEL);
	if (!batches || !resting.entries || !brief.entries)
		return -ENOMEM;
	for (; nr_vacant < count; nr_vacant++)
		list_add(&batches[nr_vacant].link, &vacant);
	return poison_init(count * BATCH_PLACES + 2 * max_bytes / PAGE_SIZE + 2 * RING_PLACES);
}

void quarantine_exit(void)
{
	quarantine_flush();
	cancel_delayed_work_sync(&tending);
	cancel_work_sync(&trimming);
	poison_exit();
	kvfree(batches);
	kvfree(resting.entries);
	kvfree(brief.entries);
}

/* These two need the lock. */
static void count_in(unsigned long objects, unsigned long bytes)
{
	quarantined.objects += objects;
	quarantined.bytes += bytes;
}

/* One that is flushed has not had to make way. */
static void count_out(unsigned long objects, unsigned long bytes,
		      const struct freed_object *youngest, bool flushed)
{
	unsigned long stay = jiffies_to_msecs(jiffies - youngest->since) + 1UL;

	quarantined.objects -= objects;
	quarantined.turned_over += objects;
	quarantined.bytes -= bytes;
	if (!flushed && (!quarantined.shortest_stay || stay < quarantined.shortest_stay))
		quarantined.shortest_stay = stay;
}

/* The address is wiped, or a search for leaks would take it for a holder of the next object there.
 */
static void release(struct freed_object *entry)
{
	unpoison(entry);
	give_back(entry);
	entry->object = NULL;
}

/* These two need the gatherer's lock. */
static struct batch *batch_to_fill(struct gatherer *gatherer)
{
	if (gatherer->batch)
		return gatherer->batch;
	raw_spin_lock(&lock);
	gatherer->batch = list_first_entry_or_null(&vacant, struct batch, link);
	if (gatherer->batch) {
		list_del(&gatherer->batch->link);
		nr_vacant--;
	}
	raw_spin_unlock(&lock);
	return gatherer->batch;
}

static void join_queue(struct gatherer *gatherer)
{
	struct batch *batch = gatherer->batch;

	if (!batch || !batch->count)
		return;
	gatherer->batch = NULL;
	raw_spin_lock(&lock);
	list_add_tail(&batch->link, &queue);
	nr_joined++;
	count_in(batch->count, batch->bytes);
	raw_spin_unlock(&lock);
}

static bool add_to_batch(const struct freed_object *entry)
{
	struct gatherer *gatherer = raw_cpu_ptr(&gatherers);
	struct batch *batch;
	unsigned long flags;
	bool added = false;

	raw_spin_lock_irqsave(&gatherer->lock, flags);
	batch = batch_to_fill(gatherer);
	if (batch) {
		batch->entries[batch->count] = *entry;
		added = poison(&batch->entries[batch->count]);
	}
	if (added) {
		batch->bytes += entry->size;
		if (++batch->count == BATCH_PLACES || batch->bytes >= BATCH_BYTES)
			join_queue(gatherer);
	}
	raw_spin_unlock_irqrestore(&gatherer->lock, flags);
	return added;
}

static bool all_may_leave(const struct batch *batch)
{
	unsigned long i;

	for (i = 0; i < batch->count; i++)
		if (!may_leave(&batch->entries[i]))
			return false;
	return true;
}

static struct batch *take_oldest_batch(bool flushed)
{
	struct batch *batch;
	unsigned long flags;

	raw_spin_lock_irqsave(&lock, flags);
	batch = list_first_entry_or_null(&queue, struct batch, link);
	if (batch && all_may_leave(batch)) {
		list_del(&batch->link);
		nr_left++;
		count_out(batch->count, batch->bytes, &batch->entries[batch->count - 1], flushed);
	} else {
		batch = NULL;
	}
	raw_spin_unlock_irqrestore(&lock, flags);
	return batch;
}

/* Returns the number of its objects, or 0 if none may leave. */
static unsigned long release_oldest_batch(bool flushed)
{
	unsigned long count = 0, flags;
	struct batch *batch;

	/* So that a flush can wait for a batch that has been taken out and not yet freed. */
	rcu_read_lock();
	batch = take_oldest_batch(flushed);
	if (batch) {
		for (; count < batch->count; count++)
			release(&batch->entries[count]);
		batch->count = batch->bytes = 0;
		raw_spin_lock_irqsave(&lock, flags);
		list_add(&batch->link, &vacant);
		nr_vacant++;
		raw_spin_unlock_irqrestore(&lock, flags);
	}
	rcu_read_unlock();
	return count;
}

unsigned long quarantine_shrink(unsigned long count)
{
	unsigned long done = 0, more;

	while (done < count && (more = release_oldest_batch(false)))
		done += more;
	return done;
}

static bool is_crowded(const struct ring *ring)
{
	return ring == &brief || ring->bytes > limit / RESTING_SHARE ||
	       ring->head - ring->tail >= RING_PLACES / RESTING_SHARE;
}

static bool add_to_ring(struct ring *ring, const struct freed_object *entry)
{
	struct freed_object *place;
	unsigned long flags;
	bool added;

	raw_spin_lock_irqsave(&lock, flags);
	place = &ring->entries[ring->head % RING_PLACES];
	added = ring->head - ring->tail < RING_PLACES;
	if (added) {
		*place = *entry;
		added = poison(place);
	}
	if (added) {
		ring->head++;
		ring->bytes += entry->size;
		count_in(1, entry->size);
	}
	raw_spin_unlock_irqrestore(&lock, flags);
	return added;
}

/* Those that come meanwhile are left for the next time. */
static void release_slow(struct ring *ring, bool flushed)
{
	unsigned long end = READ_ONCE(ring->head);

	mutex_lock(&slow_mutex);
	while ((long)(end - ring->tail) > 0) {
		struct freed_object *oldest = &ring->entries[ring->tail % RING_PLACES], copy;
		bool due;

		raw_spin_lock_irq(&lock);
		due = flushed ||
		      (is_crowded(ring) && time_after_eq(jiffies, oldest->since + BRIEF_STAY));
		if (due) {
			unpoison(oldest);
			copy = *oldest;
			oldest->object = NULL;
			ring->tail++;
			ring->bytes -= copy.size;
			count_out(1, copy.size, &copy, flushed);
		}
		raw_spin_unlock_irq(&lock);
		if (!due)
			break;
		give_back(&copy);
	}
	mutex_unlock(&slow_mutex);
}

static void tend(struct work_struct *work)
{
	/* On an idle machine, nothing else may end the grace periods that objects wait for. */
	synchronize_rcu();
	release_slow(&brief, false);
	release_slow(&resting, false);
	if (READ_ONCE(brief.head) != READ_ONCE(brief.tail) || is_crowded(&resting))
		schedule_delayed_work(&tending, HZ / 4);
}

static void trim(struct work_struct *work)
{
	while (READ_ONCE(quarantined.bytes) > limit && quarantine_shrink(1))
		cond_resched();
}

void quarantine_flush_brief(void)
{
	static unsigned long flushed;
	unsigned long end = READ_ONCE(brief.head);

	if (end == flushed)
		return;
	release_slow(&brief, true);
	rcu_barrier();
	flushed = end;
}

void quarantine_flush(void)
{
	unsigned long end;
	int cpu;

	for_each_possible_cpu(cpu)
	{
		struct gatherer *gatherer = per_cpu_ptr(&gatherers, cpu);

		raw_spin_lock_irq(&gatherer->lock);
		join_queue(gatherer);
		raw_spin_unlock_irq(&gatherer->lock);
	}
	end = READ_ONCE(nr_joined);
	release_slow(&brief, true);
	release_slow(&resting, true);
	/* It can take more than one synchronize_rcu() to satisfy an object's cookie. */
	while ((long)(end - READ_ONCE(nr_left)) > 0) {
		if (!release_oldest_batch(true))
			synchronize_rcu();
		cond_resched();
	}
	synchronize_rcu();
}

struct quarantine_counts quarantine_count(void)
{
	struct quarantine_counts counts = quarantined;
	int cpu;

	for_each_possible_cpu(cpu)
	{
		struct gatherer *gatherer = per_cpu_ptr(&gatherers, cpu);

		raw_spin_lock_irq(&gatherer->lock);
		if (gatherer->batch) {
			counts.objects += gatherer->batch->count;
			counts.bytes += gatherer->batch->bytes;
		}
		raw_spin_unlock_irq(&gatherer->lock);
	}
	return counts;
}

static bool has_room(size_t size)
{
	return READ_ONCE(nr_vacant) > VACANT_BATCHES &&
	       READ_ONCE(quarantined.bytes) + size <= limit;
}

/* Other CPUs may take the room that this one has made, so it does not go on until there is some. */
static void make_room(size_t size)
{
	unsigned long evicted = 0, more;

	while (evicted < MAX_EVICTIONS && !has_room(size) && (more = release_oldest_batch(false)))
		evicted += more;
}

static bool admit(struct freed_object *entry)
{
	if (entry->size > limit)
		return false;
	make_room(entry->size);
	if (READ_ONCE(quarantined.bytes) + entry->size > 2 * limit)
		return false;
	entry->since = jiffies;
	entry->checksum = checksum_of(entry);
	return entry->ending < FIRST_SLOW ? add_to_batch(entry) :
					    add_to_ring(entry->pins ? &brief : &resting, entry);
}

bool quarantine_add(struct freed_object *entry)
{
	unsigned long flags;

	if (!admit(entry)) {
		raw_spin_lock_irqsave(&lock, flags);
		quarantined.passed_over++;
		raw_spin_unlock_irqrestore(&lock, flags);
		return false;
	}
	if (READ_ONCE(quarantined.bytes) > limit)
		schedule_work(&trimming);
	if ((entry->ending >= FIRST_SLOW || entry->has_readers) && !delayed_work_pending(&tending))
		schedule_delayed_work(&tending, HZ / 4);
	return true;
}

bool quarantine_has_dying_netdev(void)
{
	bool found = false;
	unsigned long place;

	raw_spin_lock_irq(&lock);
	for (place = brief.tail; !found && place != brief.head; place++) {
		const struct freed_object *entry = &brief.entries[place % RING_PLACES];

		found = entry->ending == BY_NETDEV_PUT && !is_dead(entry);
	}
	raw_spin_unlock_irq(&lock);
	return found;
}
