// SPDX-License-Identifier: GPL-2.0
/* The holders of an RDMA device. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "findings/describe.h"
#include "inspect/census.h"
#include "inspect/holders.h"
#include "inspect/tasks.h"
#include "symbols/frames.h"
#include "util/diag.h"

#define UVERBS_FILE "uverbs_file"

/* Where a removal waits for each kind of holder. */
static const char *const waits[][2] = {
	{ "cm_id", "cma_remove_one" },
	{ UVERBS_FILE, "ib_uverbs_remove_one" },
	{ "smc_link_group", "smc_ib_remove_dev" },
};

static const char *const remedies[][2] = {
	{ "nvme_rdma",
	  "Disconnect the NVMe controllers on this device: 'nvme list-subsys' shows them" },
	{ "nvmet_rdma", "Remove the NVMe target's port under /sys/kernel/config/nvmet/ports" },
	{ "rpcrdma", "Unmount the NFS mounts over RDMA, or stop the NFS server" },
	{ "ib_iser", "Log out of the iSER sessions with iscsiadm" },
	{ "ib_isert", "Remove the iSER portals with targetcli" },
	{ "ib_srp", "Delete the ports under /sys/class/srp_remote_ports" },
	{ "smc",
	  "Close the SMC connections. If a task is stuck in the link group, only a reboot frees it; 'rdmalife modules status' lists the fixes for smc and rxe" },
};

struct grouping {
	struct inquiry *inquiry;
	json_object *by_likeness;
	bool origin_unknown;
};

static void advise(json_object *holder, bool removing)
{
	const json_object *owner = get(holder, "owner");
	const char *module = get_text(owner, "module");

	if (get_int(owner, "pid")) {
		set_advice(holder, "Stop this process: kill %" PRId64, get_int(owner, "pid"));
		return;
	}
	if (get(holder, "controller")) {
		set_advice(holder, "Disconnect this controller: nvme disconnect -d %s",
			   get_text(holder, "controller"));
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(remedies); i++) {
		if (!strcmp(module, remedies[i][0])) {
			set_advice(holder, "%s", remedies[i][1]);
			return;
		}
	}
	if (!*module)
		set_advice(holder, "Its owner is gone; report this, and reboot");
	else if (removing && get_bool(holder, "blocking"))
		set_advice(
			holder,
			"Report the module %s: it must let go when the device is removed. Stopping its work may free it",
			module);
	else
		set_advice(holder,
			   "Stop the work of the module %s, if it does not let go by itself",
			   module);
}

static bool is_blocking(const json_object *stack, const json_object *holder)
{
	bool inside = false;
	json_object *frame;

	for (size_t i = 0; i < ARRAY_SIZE(waits); i++)
		if (text_is(holder, "kind", waits[i][0]) && frames_find(stack, waits[i][1]))
			return true;
	/*
	 * It is inside that module's own removal callback. Further out is whoever asked for the
	 * removal, usually the driver.
	 */
	for_each_item(frame, stack) {
		if (frame_is_in(frame, "remove_client_context"))
			return inside;
		inside |= get(frame, "module") &&
			  text_is(get(holder, "owner"), "module", get_text(frame, "module"));
	}
	return false;
}

/* Returns the holder if it is the first of its like, and else only counts it. */
static json_object *add_or_count(struct grouping *grouping, const json_object *object, __u64 stack,
				 bool late)
{
	const char *kind = get_text(object, "kind"), *state = get_text(object, "state");
	json_object *owner = get(object, "owner"), *holder;
	char *likeness = xasprintf("%s %s %" PRId64 " %s %s %llx %d %" PRId64, kind, state,
				   get_int(owner, "pid"), get_text(owner, "module"),
				   get_text(object, "controller"), stack, late,
				   get_int(get(object, "task"), "pid"));
	json_object *like = get(grouping->by_likeness, likeness);

	if (like) {
		set_int(like, "count", get_int(like, "count") + 1);
		if (get_seconds(object, "age") > get_seconds(like, "age"))
			share(like, object, "age");
		free(likeness);
		return NULL;
	}
	holder = add_holder(grouping->inquiry, kind, state, NULL);
	set(grouping->by_likeness, likeness, json_object_get(holder));
	free(likeness);
	share_all(holder, object);
	set_bool(holder, "blocking", is_blocking(grouping->inquiry->stack, holder));
	advise(holder, grouping->inquiry->stack);
	return holder;
}

static void take_object(void *context, const struct sighting *seen)
{
	struct grouping *grouping = context;
	const struct inquiry *inquiry = grouping->inquiry;
	const struct record *record = &seen->record;
	bool born = record->generation && record->birth.op == OP_CREATE;
	bool late = born && inquiry->began && (int64_t)record->birth.time > inquiry->began;
	json_object *holder;

	if (seen->serves_device && seen->kind != KIND_SMC_LINK_GROUP && seen->kind != KIND_CM_ID)
		return;
	grouping->origin_unknown |= !born;
	holder = add_or_count(grouping, seen->object, record->alloc_stack, late);
	if (!holder || !record->generation)
		return;
	set_bool(holder, "late", late);
	set(holder, "stack", stacks_get(inquiry->sources->history->stacks, record->alloc_stack));
	set(holder, "events",
	    describe_cm_events(record, inquiry->sources->history->shared->clock_offset));
}

static void add_file(struct grouping *grouping, __u64 task, const char *state)
{
	json_object *object = new_object();

	set_text(object, "kind", UVERBS_FILE);
	set_text(object, "state", state);
	set(object, "owner",
	    task ? describe_process(grouping->inquiry->memory, task) : new_object());
	add_or_count(grouping, object, 0, false);
	json_object_put(object);
}

/* A new device can have the number of the one that is going, so /proc alone cannot tell them apart.
 */
static void find_uverbs_files(struct grouping *grouping)
{
	struct memory *memory = grouping->inquiry->memory;
	__u64 uverbs = client_data(memory, grouping->inquiry->address, "uverbs");
	struct entries files, fds;
	__u64 *opened;

	if (!uverbs)
		return;
	files = list_entries(
		memory,
		field_address(memory, uverbs, "ib_uverbs:ib_uverbs_device.uverbs_file_list"),
		"ib_uverbs:ib_uverbs_file.list");
	fds = files.count ? open_files("/uverbs") : (struct entries){};
	opened = must(calloc(fds.count + 1, sizeof(*opened)));
	for (size_t i = 0; i < fds.count; i++) {
		__u64 file =
			file_of(memory, task_of_pid(memory, fds.all[i].index), fds.all[i].value);

		opened[i] = field(memory, file, "vmlinux:file.private_data");
	}
	for_each_entry(file, files) {
		bool named = false;

		for (size_t i = 0; i < fds.count; i++) {
			if (opened[i] == file->value) {
				add_file(grouping, task_of_pid(memory, fds.all[i].index), "open");
				named = true;
			}
		}
		/* A mapping keeps it open with no descriptor. */
		if (!named)
			add_file(grouping,
				 field(memory, file->value,
				       "ib_uverbs:ib_uverbs_file.ucontext.res.task"),
				 "mapped");
	}
	free(opened);
	free(fds.all);
	free(files.all);
}

static int blocking_first(const void *a, const void *b)
{
	const json_object *left = *(json_object *const *)a, *right = *(json_object *const *)b;

	return get_bool(right, "blocking") - get_bool(left, "blocking") ?:
		       (get_int(right, "count") > get_int(left, "count")) -
			       (get_int(right, "count") < get_int(left, "count"));
}

void find_device_holders(struct inquiry *inquiry)
{
	struct grouping grouping = { inquiry, new_object(), false };

	find_uverbs_files(&grouping);
	if (length_of(inquiry->holders))
		cannot_know(inquiry, "when a uverbs file was opened");
	census(inquiry->sources, inquiry->address, take_object, &grouping);
	json_object_put(grouping.by_likeness);
	json_object_array_sort(inquiry->holders, blocking_first);

	if (!inquiry->sources->history)
		cannot_know(
			inquiry,
			"ages, stacks, CM events, and ids that are being destroyed: those take a running 'rdmalife trace'");
	else if (grouping.origin_unknown)
		cannot_know(inquiry, "the age and stack of what is older than the tracer");
	if (inquiry->stack && !get_bool(item_at(inquiry->holders, 0), "blocking"))
		cannot_know(
			inquiry,
			"what the removal waits for: it is none of the holders that have a name, so read its stack");
}
