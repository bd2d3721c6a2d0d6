// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <string.h>

#include "findings/describe.h"
#include "findings/names.h"
#include "inspect/netdevs.h"
#include "inspect/objects.h"
#include "inspect/tasks.h"
#include "util/clock.h"

#define SMC_LINKS 3

static void set_without_prefix(json_object *object, const char *key, const char *text,
			       const char *prefix)
{
	set_text(object, key, strncmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix));
}

static void set_module_owner(json_object *object, struct memory *memory, __u64 address,
			     const char *path)
{
	set_field_text(set(object, "owner", new_object()), "module", memory, address, path);
}

/* From an entry of the kernel's resource tracking. */
static void set_owner(json_object *object, struct memory *memory, __u64 entry)
{
	__u64 task = field(memory, entry, "ib_core:rdma_restrack_entry.task");

	if (task)
		set(object, "owner", describe_process(memory, task));
	else
		set_module_owner(object, memory, entry, "ib_core:rdma_restrack_entry.kern_name");
}

static bool owned_by(const struct sighting *seen, const char *module)
{
	return text_is(get(seen->object, "owner"), "module", module);
}

static void set_endpoint(json_object *object, const char *key, struct memory *memory, __u64 address)
{
	char host[INET6_ADDRSTRLEN], text[INET6_ADDRSTRLEN + 8] = "";
	union {
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} peer;

	memory_read(memory, address, &peer, sizeof(peer));
	if (peer.v4.sin_family == AF_INET)
		snprintf(text, sizeof(text), "%s:%u",
			 inet_ntop(AF_INET, &peer.v4.sin_addr, host, sizeof(host)),
			 ntohs(peer.v4.sin_port));
	else if (peer.v6.sin6_family == AF_INET6)
		snprintf(text, sizeof(text), "[%s]:%u",
			 inet_ntop(AF_INET6, &peer.v6.sin6_addr, host, sizeof(host)),
			 ntohs(peer.v6.sin6_port));
	set_text(object, key, text);
}

static void see_id(struct memory *memory, struct sighting *seen)
{
	json_object *object = seen->object;
	__u64 id = seen->address;

	if (field(memory, id, "rdma_cm:rdma_id_private.cma_dev"))
		seen->device = field(memory, id, "rdma_cm:rdma_id_private.id.device");
	seen->serves_device = field(memory, id, "rdma_cm:rdma_id_private.internal_id");
	set_without_prefix(object, "state", field_enum(memory, id, "rdma_cm:rdma_id_private.state"),
			   "RDMA_CM_");
	set_owner(object, memory, field_address(memory, id, "rdma_cm:rdma_id_private.res"));
	if (field(memory, id, "rdma_cm:rdma_id_private.res.valid"))
		set_int(object, "number",
			(int64_t)field(memory, id, "rdma_cm:rdma_id_private.res.id"));
	set_without_prefix(object, "port_space",
			   field_enum(memory, id, "rdma_cm:rdma_id_private.id.ps"), "RDMA_PS_");
	set_endpoint(object, "source", memory,
		     field_address(memory, id, "rdma_cm:rdma_id_private.id.route.addr.src_addr"));
	set_endpoint(object, "destination", memory,
		     field_address(memory, id, "rdma_cm:rdma_id_private.id.route.addr.dst_addr"));
	if (owned_by(seen, "nvme_rdma")) {
		__u64 queue = field(memory, id, "rdma_cm:rdma_id_private.id.context");

		set_field_text(object, "controller", memory, queue,
			       "nvme_rdma:nvme_rdma_queue.ctrl.ctrl.device.kobj.name");
	}
}

static void see_context(struct memory *memory, struct sighting *seen)
{
	__u64 id = field(memory, seen->address, "rdma_ucm:ucma_context.cm_id");

	set_text(seen->object, "state", id ? "open" : "closed");
	if (id)
		set_owner(seen->object, memory,
			  field_address(memory, id, "rdma_cm:rdma_id_private.res"));
}

static void see_device(struct memory *memory, struct sighting *seen)
{
	__u64 device = seen->address;

	set_field_text(seen->object, "name", memory, device, "ib_core:ib_device.name");
	set_text(seen->object, "state",
		 lock_owner(memory, device, "ib_core:ib_device.unregistration_lock.owner") ?
			 "removing" :
		 field(memory, device, "ib_core:ib_device.refcount") ? "registered" :
								       "unregistered");
	set_module_owner(seen->object, memory, device, "ib_core:ib_device.ops.owner.name");
	set_int(seen->object, "netns",
		(int64_t)field(memory, device, "ib_core:ib_device.coredev.rdma_net.net.ns.inum"));
}

/* A driver such as mlx5 makes QPs and CQs on its own device, some only when they are first needed.
 */
static bool is_kept_for_device(struct memory *memory, const struct sighting *seen)
{
	const char *module = get_text(get(seen->object, "owner"), "module");

	return owned_by(seen, "ib_core") || owned_by(seen, "smc") ||
	       (*module &&
		field_text_is(memory, seen->device, "ib_core:ib_device.ops.owner.name", module));
}

static void see_qp(struct memory *memory, struct sighting *seen)
{
	__u64 qp = seen->address;

	seen->device = field(memory, qp, "ib_core:ib_qp.device");
	set_owner(seen->object, memory, field_address(memory, qp, "ib_core:ib_qp.res"));
	/* rdma_cm makes QPs for others, who bring their own protection domain. */
	if (owned_by(seen, "rdma_cm"))
		set_owner(seen->object, memory, field_address(memory, qp, "ib_core:ib_qp.pd.res"));
	seen->serves_device = is_kept_for_device(memory, seen);
	set_int(seen->object, "number", (int64_t)field(memory, qp, "ib_core:ib_qp.qp_num"));
	set_without_prefix(seen->object, "qp_type", field_enum(memory, qp, "ib_core:ib_qp.qp_type"),
			   "IB_QPT_");
}

static void see_cq(struct memory *memory, struct sighting *seen)
{
	seen->device = field(memory, seen->address, "ib_core:ib_cq.device");
	set_owner(seen->object, memory, field_address(memory, seen->address, "ib_core:ib_cq.res"));
	seen->serves_device = is_kept_for_device(memory, seen);
	set_int(seen->object, "number",
		(int64_t)field(memory, seen->address, "ib_core:ib_cq.res.id"));
}

static void see_smc_device(struct memory *memory, struct sighting *seen)
{
	seen->device = field(memory, seen->address, "smc:smc_ib_device.ibdev");
	seen->serves_device = true;
	set_text(set(seen->object, "owner", new_object()), "module", "smc");
}

static void see_link_group(struct memory *memory, struct sighting *seen)
{
	__u64 group = seen->address, link = field_address(memory, group, "smc:smc_link_group.lnk");
	__u64 task = lock_owner(memory, group, "smc:smc_link_group.llc_conf_mutex.owner");
	char name[16];

	for (int i = 0; i < SMC_LINKS && !seen->device;
	     i++, link += field_size(memory, "smc:smc_link"))
		seen->device = field(memory, link, "smc:smc_link.smcibdev.ibdev");
	/* smc keeps a link group for minutes after its last connection, for the next. */
	seen->serves_device = true;
	/* As smc-tools print it. */
	snprintf(name, sizeof(name), "%08llx", field(memory, group, "smc:smc_link_group.id"));
	set_text(seen->object, "name", name);
	set_text(seen->object, "state",
		 field(memory, group, "smc:smc_link_group.terminating") ? "terminating" : "active");
	set_text(set(seen->object, "owner", new_object()), "module", "smc");
	set_int(seen->object, "connections",
		(int64_t)field(memory, group, "smc:smc_link_group.conns_num"));
	if (task)
		set(seen->object, "task", describe_waiter(memory, task));
}

static void see_netdev(struct memory *memory, struct sighting *seen)
{
	set_field_text(seen->object, "name", memory, seen->address, "vmlinux:net_device.name");
	set_text(seen->object, "state", netdev_state(memory, seen->address));
	set_int(seen->object, "netns", (int64_t)netdev_netns(memory, seen->address));
	set_int(seen->object, "number",
		(int64_t)field(memory, seen->address, "vmlinux:net_device.ifindex"));
}

static void (*const readers[NR_KINDS])(struct memory *, struct sighting *) = {
	[KIND_CM_ID] = see_id,
	[KIND_UCMA_CTX] = see_context,
	[KIND_IB_DEVICE] = see_device,
	[KIND_SMC_IB_DEVICE] = see_smc_device,
	[KIND_NET_DEVICE] = see_netdev,
	[KIND_QP] = see_qp,
	[KIND_CQ] = see_cq,
	[KIND_SMC_LINK_GROUP] = see_link_group,
};

static void add_record(const struct history *history, struct sighting *seen)
{
	const struct record *record = &seen->record;
	json_object *owner = get(seen->object, "owner");

	set_int(seen->object, "generation", (int64_t)record->generation);
	set_bool(seen->object, "adopted", record->birth.op == OP_ADOPT);
	if (record->birth.op == OP_CREATE)
		set_seconds(seen->object, "age", now_ns() - (int64_t)record->birth.time);
	if (text_is(seen->object, "state", "live") && (__u32)record->state == STATE_DYING)
		set_text(seen->object, "state", "dying");
	/* The kernel's name for the owner goes with its module; the tracer's stays. */
	if (!get(owner, "module") && !get(owner, "pid"))
		set(seen->object, "owner", describe_owner(history->stacks, seen->kind, record));
}

struct sighting sight(const struct sources *sources, enum kind kind, __u64 address)
{
	struct sighting seen = { .kind = kind, .address = address, .object = new_object() };

	set_text(seen.object, "kind", kind_name(kind));
	set_address(seen.object, "address", address);
	set(seen.object, "generation", NULL);
	set(seen.object, "name", NULL);
	set(seen.object, "device", NULL);
	set_text(seen.object, "state", "live");
	set(seen.object, "age", NULL);
	set(seen.object, "owner", new_object());
	readers[kind](sources->memory, &seen);
	if (seen.device)
		set_field_text(seen.object, "device", sources->memory, seen.device,
			       "ib_core:ib_device.name");
	if (history_record(sources->history, kind, address, &seen.record))
		add_record(sources->history, &seen);
	return seen;
}
