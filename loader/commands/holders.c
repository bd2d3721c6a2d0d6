// SPDX-License-Identifier: GPL-2.0
/* rdmalife holders */
#include <stdlib.h>
#include <sys/stat.h>

#include "commands/commands.h"
#include "findings/text.h"
#include "inspect/census.h"
#include "inspect/holders.h"
#include "inspect/netdevs.h"
#include "util/diag.h"

struct search {
	struct operand device;
	struct memory *memory;
	int answers, status;
};

static const struct argp argp = {
	.parser = parse_operand,
	.args_doc = "DEVICE",
	.doc = "Show what keeps an RDMA device or a netdev from going away. It works while the removal hangs.",
	.children = common_options,
};

static void answer(struct search *search, enum kind kind, __u64 address, __u32 pid)
{
	struct history *history = history_find(search->memory, address);
	json_object *record =
		holders_of(&(struct sources){ search->memory, history }, kind, address, pid);

	if (search->answers++ && !search->device.json)
		putchar('\n');
	show(record, search->device.json, text_render_holders);
	if (!get_bool(record, "complete"))
		search->status = STATUS_INCOMPLETE;
	json_object_put(record);
	history_free(history);
}

/* Every one that is being removed, and the caller's own. Those of other namespaces only for want of
 * these. */
static void search_netdevs(struct search *search)
{
	struct entries netdevs = all_netdevs(search->memory);
	struct stat own = {};

	stat("/proc/self/ns/net", &own);
	for (int anywhere = 0; anywhere < 2 && !(anywhere && search->answers); anywhere++)
		for_each_entry(netdev, netdevs)
			if (field_text_is(search->memory, netdev->value, "vmlinux:net_device.name",
					  search->device.text) &&
			    (anywhere || netdev->index ||
			     netdev_netns(search->memory, netdev->value) == own.st_ino))
				answer(search, KIND_NET_DEVICE, netdev->value, netdev->index);
	free(netdevs.all);
}

static int not_found(struct search *search)
{
	json_object *gaps = memory_take_gaps(search->memory);
	int status;

	if (length_of(gaps))
		status = fail(STATUS_INCOMPLETE, "cannot find %s: could not read %s",
			      search->device.text, json_object_get_string(item_at(gaps, 0)));
	else
		status = fail(STATUS_USAGE,
			      "there is no RDMA device or netdev '%s'; 'rdmalife ls' lists them",
			      search->device.text);
	json_object_put(gaps);
	return status;
}

int command_holders(int argc, char **argv)
{
	struct search search = {};
	struct entries devices;

	argp_parse(&argp, argc, argv, 0, NULL, &search.device);
	search.status = open_memory(&search.memory);
	if (search.status)
		return search.status;
	devices = all_devices(search.memory);
	for_each_entry(device, devices)
		if (field_text_is(search.memory, device->value, "ib_core:ib_device.name",
				  search.device.text))
			answer(&search, KIND_IB_DEVICE, device->value, 0);
	free(devices.all);
	search_netdevs(&search);
	if (!search.answers)
		search.status = not_found(&search);
	memory_free(search.memory);
	return finish_stdout(search.status);
}
