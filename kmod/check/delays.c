// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/hash.h>
#include <linux/module.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "delays.h"
#include "poison.h"
#include "quarantine.h"

#define LINE_BITS 6
#define NR_LINES (1 << 17)
#define SITE_BITS 15
#define TASK_BITS 10
/* Of a larger object, only the beginning is looked at. */
#define MAX_LINES 256
/* One free offers at most so many places, the latest. */
#define MAX_PLACES 6
/* An access that is older than this at the free is not worth a run. */
#define SOON (2UL * HZ)
/* A hold ends once no other task has touched anything for this long, or else at the limit. */
#define QUIET (HZ / 2)
#define LONGEST_HOLD (3UL * HZ)

/* A place in the code, before an access. */
struct site {
	unsigned long address;
	struct offered_path *path; /* NULL unless a free has followed it */
	u32 run, visits; /* how often that run has come here */
	u32 visit; /* the one that the free followed */
	u32 gap; /* by so many jiffies */
};

/* The last place where the task could have been held, up to an access. */
struct touch {
	u32 order; /* of the access, among all */
	u32 time; /* in jiffies */
	pid_t pid;
	u16 site, visit;
};

/* Nothing here has a lock. A race between CPUs only costs a path, or offers a useless one. */
static struct {
	struct site sites[1 << SITE_BITS];
	/* For a line of memory, the last two tasks that have touched it. */
	struct line {
		u32 number;
		struct touch touches[2];
	} lines[NR_LINES];
	struct touch tasks[1 << TASK_BITS];
} * tables;

static unsigned int accesses;
static bool holding;
module_param(accesses, uint, 0444);
MODULE_PARM_DESC(accesses, "Counts the accesses of the checked modules, while an explorer runs");
module_param(holding, bool, 0444);
MODULE_PARM_DESC(holding, "Whether an explorer is holding a task");

int delays_begin(void)
{
	if (!tables) {
		tables = vzalloc(sizeof(*tables));
		if (!tables)
			return -ENOMEM;
		poison_suspect_all();
	}
	return 0;
}

void delays_exit(void)
{
	vfree(tables);
}

void delays_forget(void)
{
	memset(tables, 0, sizeof(*tables));
	if (!IS_ENABLED(CONFIG_PREEMPT_COUNT))
		paths_miss("no task can be held, as that takes CONFIG_PREEMPT_COUNT=y");
}

static bool may_sleep(void)
{
	return preemptible() && !rcu_preempt_depth() && task_is_running(current) &&
	       !pagefault_disabled();
}

static struct site *site_at(unsigned long address)
{
	unsigned int i = hash_long(address, SITE_BITS), tries;

	for (tries = 0; tries < 64; tries++, i = (i + 1) % ARRAY_SIZE(tables->sites)) {
		struct site *site = &tables->sites[i];

		if (site->address == address ||
		    (!site->address && !cmpxchg(&site->address, 0, address)))
			return site;
	}
	paths_miss("the runtime has no room for more places to hold a task at");
	return NULL;
}

static bool has_died(unsigned long address)
{
	struct freed_object entry;

	return is_poisoned(address) && poison_find(address, &entry) && is_dead(&entry);
}

/* The free may be a timer's, with no sign of life before it. */
static void hold(unsigned long address, unsigned long gap)
{
	unsigned long began = jiffies, last_change = began;
	unsigned int seen = READ_ONCE(accesses);

	WRITE_ONCE(holding, true);
	while (!has_died(address) && time_before(jiffies, began + LONGEST_HOLD) &&
	       time_before(jiffies, max(last_change, began + gap) + QUIET)) {
		msleep(20);
		/* The removal of a netdev is mostly waiting, and in code that is not checked. */
		if (seen != READ_ONCE(accesses) || quarantine_has_dying_netdev())
			last_change = jiffies;
		seen = READ_ONCE(accesses);
	}
	WRITE_ONCE(holding, false);
}

/* Runs differ. If the last did not come here often enough, this one makes do with as many visits.
 */
static void visit(struct touch *task, unsigned long address, unsigned long caller, u32 run)
{
	struct site *site = site_at(caller);

	if (!site)
		return;
	if (site->run != run) {
		if (site->path && site->path->wanted && site->run + 1 == run &&
		    site->visits < site->visit)
			site->visit = site->visits;
		site->run = run;
		site->visits = 0;
	}
	site->visits++;
	*task = (struct touch){ .pid = current->pid,
				.site = site - tables->sites,
				.visit = min_t(u32, site->visits, U16_MAX) };
	if (site->path && site->visits >= site->visit && path_take(site->path))
		hold(address, site->gap);
}

void delays_note_access(unsigned long address, unsigned long caller)
{
	struct touch *task = &tables->tasks[current->pid % ARRAY_SIZE(tables->tasks)];
	struct line *line = &tables->lines[(address >> LINE_BITS) % NR_LINES];
	u32 run = READ_ONCE(open_run), number = (address >> LINE_BITS) / NR_LINES;

	accesses++;
	if (!run || !in_task())
		return;
	if (may_sleep())
		visit(task, address, caller, run);
	if (task->pid != current->pid)
		return;
	if (line->number != number)
		*line = (struct line){ number };
	else if (line->touches[0].pid != task->pid)
		line->touches[1] = line->touches[0];
	task->order = accesses;
	task->time = jiffies;
	line->touches[0] = *task;
}

void delays_note_block(unsigned long address)
{
	struct site *site =
		READ_ONCE(open_run) && in_task() && may_sleep() ? site_at(address) : NULL;

	if (!site)
		return;
	site->path = site->path ?: path_for("delay", "block", &address, 1);
	if (path_take(site->path))
		hold(0, HZ);
}

/* Keeps the latest of other tasks, one for each place. */
static void keep_touch(struct touch *latest, const struct touch *touch)
{
	struct touch *kept, *oldest = latest;

	if (!touch->pid || (in_task() && touch->pid == current->pid) ||
	    (u32)jiffies - touch->time > SOON)
		return;
	for (kept = latest; kept < latest + MAX_PLACES; kept++) {
		if (!kept->pid || kept->site == touch->site) {
			oldest = kept;
			break;
		}
		if ((s32)(kept->order - oldest->order) < 0)
			oldest = kept;
	}
	if (!oldest->pid || (s32)(touch->order - oldest->order) > 0)
		*oldest = *touch;
}

void delays_note_free(unsigned long object, size_t size)
{
	unsigned long first = object >> LINE_BITS,
		      last = min((object + size - 1) >> LINE_BITS, first + MAX_LINES);
	struct touch latest[MAX_PLACES] = {};
	int i;

	if (!READ_ONCE(open_run) || !size)
		return;
	for (; first <= last; first++) {
		const struct line *line = &tables->lines[first % NR_LINES];

		for (i = 0;
		     line->number == (u32)(first / NR_LINES) && i < ARRAY_SIZE(line->touches); i++)
			keep_touch(latest, &line->touches[i]);
	}
	for (i = 0; i < MAX_PLACES && latest[i].pid; i++) {
		struct site *site = &tables->sites[latest[i].site];

		site->visit = latest[i].visit;
		site->gap = (u32)jiffies - latest[i].time;
		if (!site->path && site->address)
			site->path = path_for("delay", "access", &site->address, 1);
	}
}
