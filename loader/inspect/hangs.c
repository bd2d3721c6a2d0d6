// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "findings/names.h"
#include "inspect/census.h"
#include "inspect/hangs.h"
#include "inspect/tasks.h"
#include "probes.h"
#include "symbols/frames.h"
#include "util/files.h"

/* A wait for a netdev wakes four times a second. */
#define RUNNING_TRIES 5

/* The letter of /proc/PID/stat, or 0. A task that is running gets a moment to sleep again. */
static char state_of(__u32 pid)
{
	char text[128], *end;

	for (int tries = 1;; tries++) {
		read_file(text, sizeof(text), "/proc/%u/task/%u/stat", pid, pid);
		end = strrchr(text, ')');
		if (!end || !end[1])
			return 0;
		if (end[2] != 'R' || tries == RUNNING_TRIES)
			return end[2];
		usleep(1000);
	}
}

static bool tears_down(unsigned int site)
{
	enum role role = site_role(site);

	return role == ROLE_DESTROY || role == ROLE_FREE || role == ROLE_TRY_FREE ||
	       role == ROLE_TEARDOWN;
}

static void add_teardowns(struct entries *found, __u32 pid)
{
	json_object *stack = frames_of_task(pid), *frame;
	unsigned int outermost = NR_PROBES;

	for_each_item(frame, stack) {
		for (unsigned int site = 0; site < NR_PROBES; site++) {
			if (!tears_down(site) || !frame_is_in(frame, site_function(site)))
				continue;
			/* A netdev has holders of its own, so it counts even inside another
			 * teardown. */
			if (site_kind(site) == KIND_NET_DEVICE)
				entries_add(found, pid, site);
			else
				outermost = site;
		}
	}
	if (outermost != NR_PROBES)
		entries_add(found, pid, outermost);
	json_object_put(stack);
}

struct entries sleeping_teardowns(void)
{
	struct entries found = {};
	glob_t tasks = {};

	glob("/proc/[0-9]*/task/[0-9]*", GLOB_NOSORT, NULL, &tasks);
	for (size_t i = 0; i < tasks.gl_pathc; i++) {
		__u32 pid = strtoul(basename(tasks.gl_pathv[i]), NULL, 10);
		char state = pid == (__u32)getpid() ? 0 : state_of(pid);

		if (state == 'D' || state == 'S')
			add_teardowns(&found, pid);
	}
	globfree(&tasks);
	return found;
}

bool task_is_at(__u32 pid, unsigned int site)
{
	json_object *stack;
	bool there;

	if (state_of(pid) == 'R')
		return true;
	stack = frames_of_task(pid);
	there = frames_find(stack, site_function(site));
	json_object_put(stack);
	return there;
}

__u64 device_removed_by(struct memory *memory, __u64 task)
{
	struct entries devices = all_devices(memory);
	__u64 found = 0;

	for_each_entry(device, devices)
		if (task && lock_owner(memory, device->value,
				       "ib_core:ib_device.unregistration_lock.owner") == task)
			found = device->value;
	free(devices.all);
	return found;
}

__u64 task_last_ran(struct memory *memory, __u64 task)
{
	const char *path = "vmlinux:task_struct.sched_info.last_arrival";

	return field_exists(memory, path) ? field(memory, task, path) : 0;
}
