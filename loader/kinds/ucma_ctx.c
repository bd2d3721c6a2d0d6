// SPDX-License-Identifier: GPL-2.0
/* What rdma_ucm keeps for each id of a process. */
#include "kinds/rdma_core.h"

static struct word table(struct kmem *kmem)
{
	return kmem_symbol(kmem, "rdma_ucm", "ctx_table");
}

/* A context that has lost its device has no references, and is still in the table. */
static bool lives(struct kmem *kmem, __u64 context)
{
	__u64 index;

	return is_counted(kmem, context, "rdma_ucm:ucma_context.ref",
			  "rdma_ucm:ucma_context.mc_list") ||
	       (try_word(field(kmem, context, "rdma_ucm:ucma_context.id"), &index) &&
		xarray_load(kmem, table(kmem), index) == context);
}

static void see(struct kmem *kmem, struct sighting *seen)
{
	__u64 id = need_field(kmem, seen->address, "rdma_ucm:ucma_context.cm_id");

	seen->is_part = true;
	seen->object.state = id ? "open" : "closed";
	if (id)
		seen->object.owner = tracked_owner(
			seen->sources, field_address(kmem, id, "rdma_cm:rdma_id_private.res"));
}

static void find(struct kmem *kmem, __u64 device, struct entries *found)
{
	entries_take(found, 0, xarray_entries(kmem, table(kmem)));
}

static __u64 parent(struct kmem *kmem, __u64 context)
{
	return live_key(kmem, KIND_CM_ID, field(kmem, context, "rdma_ucm:ucma_context.cm_id"));
}

const struct kind_descriptor ucma_ctx_kind = {
	.module = "rdma_ucm",
	.type = "rdma_ucm:ucma_context",
	.lives = lives,
	.see = see,
	.find = find,
	.parent = parent,
	.made_in = "ucma_alloc_ctx",
	.torn_down_in = "ucma_destroy_private_ctx ucma_close_id ucma_destroy_id",
};
