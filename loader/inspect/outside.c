// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "inspect/hangs.h"
#include "inspect/outside.h"
#include "inspect/remedies.h"
#include "kinds/restrack.h"
#include "kinds/owners.h"
#include "kmem/task_stack.h"
#include "model/names.h"
#include "util/files.h"
#include "util/modules.h"
#include "util/processes.h"
#include "util/text.h"

#define DEVICES "/sys/class/infiniband"
#define FILES "/dev/infiniband/"

/* A file of /dev/infiniband that a process has open. */
struct opening {
	__u32 pid;
	enum kind kind;
	const char *device; /* NULL if that has left sysfs */
	ino_t inode;
};

struct view {
	struct kmem *kmem; /* only for stack_of_task() */
	struct pool *pool;
	struct restrack restrack;
	struct LIST_OF(struct opening) openings;
	struct texts devices;
};

static const char *first_line(struct pool *pool, const char *path)
{
	char text[128];

	read_file(text, sizeof(text), "%s", path);
	return pool_chars(pool, text, strcspn(text, "\n"));
}

static struct ownership process_with(struct pool *pool, __u32 pid)
{
	struct ownership process = { .pid = pid, .comm = process_name(pool, pid) };
	struct stat status;

	if (!stat(pool_printf(pool, "/proc/%u/ns/net", pid), &status))
		process.netns = (int64_t)status.st_ino;
	add_cgroups(pool, &process);
	return process;
}

/* A new device can take the name of a file that has been deleted. */
static void find_openings(struct view *view)
{
	struct descriptors descriptors = open_files(view->pool, FILES);
	struct pool *pool = view->pool;

	for_each(descriptor, descriptors) {
		char target[PATH_MAX] = "";
		const char *link =
			pool_printf(pool, "/proc/%u/fd/%u", descriptor->pid, descriptor->fd);
		struct stat status;
		const char *file;

		if (readlink(link, target, sizeof(target) - 1) < 0 || !starts_with(target, FILES) ||
		    stat(link, &status))
			continue;
		file = basename(target);
		for (enum kind kind = 0; kind < NR_KINDS; kind++)
			if (kinds[kind]->file_prefix && starts_with(file, kinds[kind]->file_prefix))
				*list_add(pool, &view->openings) = (struct opening){
					descriptor->pid, kind,
					first_line(
						pool,
						pool_printf(pool,
							    "/sys/class/infiniband_verbs/%s/ibdev",
							    file)),
					status.st_ino
				};
	}
}

/* A removal takes a device out of netlink first, and then out of uverbs. sysfs has it until the
 * end. */
static bool is_leaving(const struct view *view, const char *device)
{
	struct texts names = matches_of(view->pool, "/sys/class/infiniband_verbs/*/ibdev");

	for_each(resource, view->restrack.resources)
		if (text_is(resource->device, device))
			return false;
	if (view->restrack.whole)
		return true;
	for_each(name, names)
		if (text_is(first_line(view->pool, *name), device))
			return false;
	return module_loaded("ib_uverbs");
}

/* NULL unless exactly one is. */
static const char *leaving_device(const struct view *view)
{
	const char *found = NULL;
	int count = 0;

	for_each(device, view->devices) {
		if (is_leaving(view, *device)) {
			found = *device;
			count++;
		}
	}
	return count == 1 ? found : NULL;
}

/* Counts it with a like one, if there is any. */
static void add_holder(struct pool *pool, struct holders *holders, enum kind kind, __u32 pid,
		       const char *module, bool blocking)
{
	struct holder *holder;

	for_each(like, *holders) {
		if (like->object.owner.pid == pid && text_is(like->object.owner.module, module) &&
		    text_is(like->object.kind, kind_name(kind))) {
			like->count++;
			return;
		}
	}
	holder = list_add(pool, holders);
	*holder =
		(struct holder){ .object.kind = kind_name(kind), .count = 1, .blocking = blocking };
	if (!pid) {
		holder->object.owner.module = pool_text(pool, module);
		holder->advice = pool_printf(
			pool, "Stop the work that the module %s has on this device", module);
		return;
	}
	holder->object.owner = process_with(pool, pid);
	/* Nothing here tells whether the driver would wait for it. */
	holder->advice = "Stop this process if a removal comes to wait for it";
	if (blocking) {
		struct remedy remedy = remedy_for_process(pool, pid);

		holder->advice = remedy.advice;
		holder->command = remedy.command;
	}
}

static void add_users(const struct view *view, struct holders_answer *answer)
{
	const char *device = answer->object.name;

	for_each(opening, view->openings)
		if (device && text_is(opening->device, device))
			add_holder(view->pool, &answer->holding.holders, opening->kind,
				   opening->pid, NULL, false);
	/* The core keeps some objects for each device. */
	for_each(resource, view->restrack.resources)
		if (device && text_is(resource->device, device) && resource->kind != NR_KINDS &&
		    (resource->pid || (*resource->module && !text_is(resource->module, "ib_core"))))
			add_holder(view->pool, &answer->holding.holders, resource->kind,
				   resource->pid, resource->module, false);
}

/*
 * uverbs waits for the open files in a completion of its own. A driver that takes their objects
 * away instead sleeps further in, if at all.
 */
static bool waits_for_files(struct stack stack, enum kind kind)
{
	return frame_is_in(frames_in_module(stack) ?: frame_at(stack, 0),
			   kinds[kind]->removal_waits_in) &&
	       !frames_find_any(stack, "synchronize_srcu __synchronize_srcu __mutex_lock");
}

/* A process can also keep the file of a device that went long ago, or that another task removes. */
static bool one_device_has_left(const struct view *view, enum kind kind)
{
	ino_t inode = 0;

	for_each(opening, view->openings) {
		if (opening->device || opening->kind != kind)
			continue;
		if (inode && opening->inode != inode)
			return false;
		inode = opening->inode;
	}
	return true;
}

static void add_blockers(const struct view *view, struct holders_answer *answer)
{
	struct stack stack = answer->teardown->task.stack;
	struct holding *holding = &answer->holding;
	struct texts users = module_holder_names(view->pool, "rdma_cm");

	for_each(opening, view->openings)
		if (waits_for_files(stack, opening->kind) && !opening->device)
			add_holder(view->pool, &holding->holders, opening->kind, opening->pid, NULL,
				   one_device_has_left(view, opening->kind));
	for_each(user, users)
		if (frames_find(stack, "cma_remove_one") && !text_is(*user, "rdma_ucm"))
			*list_add(view->pool, &holding->unknown) = pool_printf(
				view->pool, "whether the ids that it waits for are the module %s's",
				*user);
	*list_add(view->pool, &holding->unknown) =
		"the owners of the device's resources, which netlink no longer lists";
}

static struct subject removal_by(const struct view *view, __u32 pid, enum kind kind)
{
	struct subject subject = { .kind = kind, .pid = pid };
	struct holders_answer *answer = &subject.answer;

	answer->object.kind = kind_name(kind);
	answer->teardown = pool_make(view->pool, struct remover);
	answer->teardown->task = (struct task){ pid, process_name(view->pool, pid),
						stack_of_task(view->kmem, view->pool, pid) };
	if (kinds[kind]->waits_for == WAITS_FOR_OBJECTS) {
		answer->object.name = leaving_device(view);
		answer->object.state = "removing";
		add_blockers(view, answer);
		add_users(view, answer);
	}
	return subject;
}

static struct subject idle_device(const struct view *view, const char *device)
{
	struct subject subject = {};

	while (kinds[subject.kind]->waits_for != WAITS_FOR_OBJECTS)
		subject.kind++;
	subject.answer.object = (struct object){ .kind = kind_name(subject.kind),
						 .name = device,
						 .state = "registered" };
	add_users(view, &subject.answer);
	return subject;
}

/* The name may be of a device, a module, a PCI function or a task. */
static bool is_meant(struct pool *pool, const struct subject *subject, const char *name)
{
	const struct holders_answer *answer = &subject->answer;
	char hardware[PATH_MAX] = "";

	if (text_is(answer->object.name, name) ||
	    (subject->pid && text_is(pool_printf(pool, "%u", subject->pid), name)))
		return true;
	for_each(holder, answer->holding.holders)
		if (holder->object.owner.module && same_module(holder->object.owner.module, name))
			return true;
	if (answer->teardown)
		for_each(frame, answer->teardown->task.stack)
			if (frame->module && same_module(frame->module, name))
				return true;
	return answer->object.name && strchr(name, ':') &&
	       readlink(pool_printf(pool, DEVICES "/%s/device", answer->object.name), hardware,
			sizeof(hardware) - 1) > 0 &&
	       strstr(hardware, name);
}

static bool has_device(struct subjects subjects, const char *device)
{
	for_each(subject, subjects)
		if (text_is(subject->answer.object.name, device))
			return true;
	return false;
}

struct subjects subjects_from_outside(struct kmem *kmem, struct pool *pool, const char *name,
				      const char *gap)
{
	struct view view = { .kmem = kmem,
			     .pool = pool,
			     .devices = matches_of(pool, DEVICES "/*") };
	struct entries sleepers = waiting_teardowns(kmem);
	struct subjects all = {}, chosen = {};

	for_each(path, view.devices)
		*path = basename(*path);
	if (view.devices.count)
		view.restrack = restrack_read(pool);
	find_openings(&view);
	for_each(sleeper, sleepers)
		*list_add(pool, &all) =
			removal_by(&view, sleeper->index, site_kind(sleeper->value));
	free(sleepers.all);
	for_each(device, view.devices)
		if (name && !has_device(all, *device))
			*list_add(pool, &all) = idle_device(&view, *device);

	for_each(subject, all) {
		struct texts *gaps = &subject->answer.holding.gaps;

		*list_add(pool, gaps) = gap;
		if (view.devices.count && !view.restrack.whole)
			*list_add(pool, gaps) =
				"RDMA netlink, which refused or did not answer in time";
		/* A teardown whose object has no name may be the one that is meant. */
		if (!name || !subject->answer.object.name || is_meant(pool, subject, name))
			*list_add(pool, &chosen) = *subject;
	}
	return chosen;
}
