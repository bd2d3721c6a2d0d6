// SPDX-License-Identifier: GPL-2.0
/* The holders of a netdev: those that the RDMA stack keeps a record of, and the suspects. */
#include <stdlib.h>
#include <string.h>

#include "inspect/census.h"
#include "inspect/holders.h"
#include "inspect/netdevs.h"
#include "inspect/suspects.h"
#include "util/diag.h"

#define MAX_PORTS 256
#define MAX_GIDS 65536
#define SMC_PNET_ETH 1

struct tally_up {
	struct inquiry *inquiry;
	json_object *named; /* by module */
	int64_t left;
};

static json_object *add_named(struct tally_up *up, const char *kind, const char *module,
			      int64_t count)
{
	json_object *holder = add_holder(up->inquiry, kind, "held", module_owner(module));

	set_int(holder, "count", count);
	set_int(up->named, module, get_int(up->named, module) + count);
	up->left -= count;
	return holder;
}

static int count_gids(struct memory *memory, __u64 port, __u64 netdev)
{
	__u64 table = field(memory, port, "ib_core:ib_port_data.cache.gid");
	__u64 size = field(memory, table, "ib_core:ib_gid_table.sz");
	/* A pointer, which newer kernels have made a flexible array. */
	const char *vector = "ib_core:ib_gid_table.data_vec";
	__u64 entries = field_size(memory, vector) ? field(memory, table, vector) :
						     field_address(memory, table, vector);
	int count = 0;

	for (__u64 i = 0; i < size && i < MAX_GIDS; i++)
		count += field(memory, memory_word(memory, entries + i * sizeof(__u64)),
			       "ib_core:ib_gid_table_entry.ndev_storage.ndev") == netdev;
	return count;
}

static void add_for_device(struct tally_up *up, __u64 device, const char *kind, int count)
{
	struct sighting seen;
	json_object *holder;

	if (!count)
		return;
	seen = sight(up->inquiry->sources, KIND_IB_DEVICE, device);
	holder = add_named(up, kind, "ib_core", count);
	set_text(holder, "device", get_text(seen.object, "name"));
	share(holder, seen.object, "state");
	share(holder, seen.object, "age");
	set_bool(holder, "blocking", up->inquiry->stack);
	set_advice(holder, "It goes with the RDMA device. See what holds that: rdmalife holders %s",
		   get_text(seen.object, "name"));
	json_object_put(seen.object);
}

static void find_in_device(struct tally_up *up, __u64 device)
{
	struct memory *memory = up->inquiry->memory;
	__u64 ports = field(memory, device, "ib_core:ib_device.port_data");
	__u64 last = field(memory, device, "ib_core:ib_device.phys_port_cnt");
	int links = 0, gids = 0;

	/* A switch has only port 0, and no netdev. */
	if (field(memory, device, "ib_core:ib_device.is_switch"))
		return;
	for (__u64 i = 1; ports && i <= last && i < MAX_PORTS; i++) {
		__u64 port = ports + i * field_size(memory, "ib_core:ib_port_data");

		links += field(memory, port, "ib_core:ib_port_data.netdev") == up->inquiry->address;
		gids += count_gids(memory, port, up->inquiry->address);
	}
	add_for_device(up, device, "ib_device", links);
	add_for_device(up, device, "gid_entry", gids);
}

static void find_in_pnet_table(struct tally_up *up)
{
	struct memory *memory = up->inquiry->memory;
	__u64 slots = field_address(memory, up->inquiry->address,
				    "vmlinux:net_device.nd_net.net.gen.ptr");
	__u64 id = (__u32)memory_word(memory, memory_symbol(memory, "smc", "smc_net_id"));
	__u64 own = id ? memory_word(memory, slots + id * sizeof(__u64)) : 0;
	struct entries entries =
		list_entries(memory, field_address(memory, own, "smc:smc_net.pnettable.pnetlist"),
			     "smc:smc_pnetentry.list");

	for_each_entry(entry, entries)
		if (field(memory, entry->value, "smc:smc_pnetentry.type") == SMC_PNET_ETH &&
		    field(memory, entry->value, "smc:smc_pnetentry.ndev") == up->inquiry->address)
			set_advice(add_named(up, "pnet_entry", "smc", 1),
				   "smc drops it when the netdev is removed, or on 'smc_pnet -f'");
	free(entries.all);
}

static json_object *read_places(const struct history *history, int watch)
{
	json_object *places = new_array(), *place;
	struct map_entry *keys;
	struct tally tally;
	size_t count;

	keys = memory_map_keys(history->memory, history->tallies_fd, &count);
	for (size_t i = 0; i < count; i++) {
		if (!memory_map_value(history->memory, &keys[i], &tally, sizeof(tally)) ||
		    (int)tally.watch != watch)
			continue;
		place = append(places, new_object());
		set_int(place, "holds", (int64_t)tally.holds);
		set_int(place, "puts", (int64_t)tally.puts);
		set(place, "stack", stacks_get(history->stacks, tally.stack));
	}
	free(keys);
	return places;
}

static void add_suspect(struct tally_up *up, const json_object *suspect)
{
	const json_object *asker = asker_of(get(suspect, "stack"));
	int64_t count = get_int(suspect, "count") < up->left ? get_int(suspect, "count") : up->left;
	const char *module = get_text(asker, "module");
	json_object *holder;

	/* Routes and neighbours hold a netdev by right, until it is removed. */
	if (count <= 0 || (!*module && !up->inquiry->stack))
		return;
	holder = add_holder(up->inquiry, "reference", "suspect",
			    module_owner(*module ? module : "vmlinux"));
	set_int(holder, "count", count);
	share(holder, suspect, "holds");
	share(holder, suspect, "stack");
	set_bool(holder, "blocking", up->inquiry->stack);
	set_advice(
		holder,
		"Look for a missing dev_put() after the hold in %s(), and report it to the authors of %s",
		get_text(asker, "function"), *module ? module : "the network stack");
	up->left -= count;
}

/* They go before the named holders, which let go by themselves. */
static void add_suspects(struct tally_up *up, int watch)
{
	json_object *places = read_places(up->inquiry->sources->history, watch);
	json_object *suspects = rank_suspects(places, up->named), *item;
	json_object *named = json_object_get(up->inquiry->holders);

	up->inquiry->holders = set(up->inquiry->answer, "holders", new_array());
	for_each_item(item, suspects)
		add_suspect(up, item);
	for_each_item(item, named)
		append(up->inquiry->holders, json_object_get(item));
	if (up->inquiry->sources->history->shared->lost[LOSS_REFERENCES])
		memory_gap(up->inquiry->memory, "some holds and puts, which the tracer missed");
	json_object_put(named);
	json_object_put(suspects);
	json_object_put(places);
}

void find_netdev_holders(struct inquiry *inquiry)
{
	struct tally_up up = { inquiry, new_object(),
			       netdev_references(inquiry->memory, inquiry->address) };
	int watch = history_watch(inquiry->sources->history, inquiry->address);
	struct entries devices = all_devices(inquiry->memory);

	set_int(inquiry->answer, "references", up.left);
	for_each_entry(device, devices)
		find_in_device(&up, device->value);
	if (module_present(inquiry->memory, "smc"))
		find_in_pnet_table(&up);
	if (watch >= 0)
		add_suspects(&up, watch);
	set_int(inquiry->answer, "unexplained", up.left);

	if (up.left > 0 && !inquiry->stack)
		cannot_know(
			inquiry,
			"which of the unexplained references are the network stack's own, which it drops on removal");
	if (up.left > 0 && watch < 0)
		cannot_know(
			inquiry,
			"who else took a reference: that takes 'rdmalife trace --watch-netdev', from before it is taken");
	else if (up.left > 0)
		cannot_know(inquiry, "who took references before the watch began");
	else if (up.left < 0)
		cannot_know(
			inquiry,
			"who put it too often; 'rdmalife trace --watch-netdev' catches that as it happens");
	json_object_put(up.named);
	free(devices.all);
}
