// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/census.h"
#include "inspect/liveness.h"
#include "inspect/netdevs.h"
#include "util/diag.h"

/* enum rdma_restrack_type, which has only ever grown at its end. */
enum {
	RESTRACK_CQ = 1,
	RESTRACK_QP,
	RESTRACK_CM_ID
};

struct census {
	const struct sources *sources;
	struct memory *memory;
	__u64 device;
	void (*take)(void *context, const struct sighting *seen);
	void *context;
	void *counted;
};

struct entries all_devices(struct memory *memory)
{
	if (!module_present(memory, "ib_core"))
		return (struct entries){};
	return xarray_entries(memory, memory_symbol(memory, "ib_core", "devices"));
}

__u64 client_data(struct memory *memory, __u64 device, const char *name)
{
	struct entries clients =
		xarray_entries(memory, memory_symbol(memory, "ib_core", "clients"));
	__u64 data = 0;

	for_each_entry(client, clients)
		if (field_text_is(memory, client->value, "ib_core:ib_client.name", name))
			data = xarray_load(
				memory,
				field_address(memory, device, "ib_core:ib_device.client_data"),
				client->index);
	free(clients.all);
	return data;
}

static int compare_keys(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(__u64));
}

static bool first_time(struct census *census, enum kind kind, __u64 address)
{
	__u64 *key = must(malloc(sizeof(*key)));

	*key = RECORD_KEY(address, kind);
	if (*(__u64 **)must(tsearch(key, &census->counted, compare_keys)) == key)
		return true;
	free(key);
	return false;
}

/* The object counts only if, after it was read, the table still has it under that index. */
static void count_entry(struct census *census, enum kind kind, __u64 address, __u64 table,
			const struct element *entry)
{
	unsigned int mark = memory_mark(census->memory);
	struct sighting seen;

	if (!address || !first_time(census, kind, address))
		return;
	seen = sight(census->sources, kind, address);
	if ((!entry || xarray_load(census->memory, table, entry->index) == entry->value) &&
	    (!census->device || seen.device == census->device ||
	     (kind == KIND_SMC_LINK_GROUP && entry)))
		census->take(census->context, &seen);
	else
		memory_forgive(census->memory, mark);
	json_object_put(seen.object);
}

static void count(struct census *census, enum kind kind, __u64 address)
{
	count_entry(census, kind, address, 0, NULL);
}

static void count_tracked(struct census *census, __u64 device, enum kind kind, int type,
			  const char *member)
{
	struct memory *memory = census->memory;
	__u64 root = field(memory, device, "ib_core:ib_device.res") +
		     type * field_size(memory, "ib_core:rdma_restrack_root");
	__u64 table = field_address(memory, root, "ib_core:rdma_restrack_root.xa");
	struct entries entries = xarray_entries(memory, table);

	for_each_entry(entry, entries) {
		__u64 address = container(memory, entry->value, member);

		count_entry(census, kind, address, table, entry);
		/* A link group that is being torn down is on no list, but its QP leads to it. */
		if (kind == KIND_QP &&
		    field_text_is(memory, address, "ib_core:ib_qp.res.kern_name", "smc"))
			count_entry(census, KIND_SMC_LINK_GROUP,
				    field(memory,
					  field(memory, address, "ib_core:ib_qp.qp_context"),
					  "smc:smc_link.lgr"),
				    table, entry);
	}
	free(entries.all);
}

static void count_on_device(struct census *census, __u64 device)
{
	if (module_present(census->memory, "rdma_cm"))
		count_tracked(census, device, KIND_CM_ID, RESTRACK_CM_ID,
			      "rdma_cm:rdma_id_private.res");
	count_tracked(census, device, KIND_QP, RESTRACK_QP, "ib_core:ib_qp.res");
	count_tracked(census, device, KIND_CQ, RESTRACK_CQ, "ib_core:ib_cq.res");
	count(census, KIND_SMC_IB_DEVICE, client_data(census->memory, device, "smc_ib"));
}

/* These lead to the ids of processes that are bound to no device. */
static void count_contexts(struct census *census)
{
	__u64 table = memory_symbol(census->memory, "rdma_ucm", "ctx_table");
	struct entries contexts = xarray_entries(census->memory, table);

	for_each_entry(entry, contexts) {
		count_entry(census, KIND_CM_ID,
			    field(census->memory, entry->value, "rdma_ucm:ucma_context.cm_id"),
			    table, entry);
		count_entry(census, KIND_UCMA_CTX, entry->value, table, entry);
	}
	free(contexts.all);
}

static void count_everything(struct census *census)
{
	struct entries devices = all_devices(census->memory), netdevs = all_netdevs(census->memory);

	for_each_entry(netdev, netdevs)
		count(census, KIND_NET_DEVICE, netdev->value);
	for_each_entry(device, devices) {
		count(census, KIND_IB_DEVICE, device->value);
		count_on_device(census, device->value);
	}
	if (module_present(census->memory, "rdma_ucm"))
		count_contexts(census);
	free(devices.all);
	free(netdevs.all);
}

/* Only the tracer knows a kernel id with no device, and objects that are being destroyed. */
static void count_traced(struct census *census, const struct history *history)
{
	struct record record;

	for (size_t i = 0; i < history->nr_keys; i++) {
		__u64 key = history->keys[i].key;

		if (!tfind(&key, &census->counted, compare_keys) &&
		    history_record_at(history, i, &record) && !has_drifted(history, key, &record))
			count(census, KEY_KIND(key), KEY_ADDRESS(key));
	}
}

void census(const struct sources *sources, __u64 device,
	    void (*take)(void *context, const struct sighting *seen), void *context)
{
	struct census census = { sources, sources->memory, device, take, context, NULL };

	if (device)
		count_on_device(&census, device);
	else
		count_everything(&census);
	if (sources->history)
		count_traced(&census, sources->history);
	tdestroy(census.counted, free);
}
