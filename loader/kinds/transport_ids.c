// SPDX-License-Identifier: GPL-2.0
#include "kinds/rdma_core.h"
#include "kinds/transport_ids.h"
#include "util/modules.h"

__u64 rdma_cm_id_above(struct kmem *kmem, __u64 id, struct word context)
{
	__u64 key = live_key(kmem, KIND_CM_ID, context);

	/* The pointers to both transports' ids are in one union. */
	return key && word_is(field(kmem, context, "rdma_cm:rdma_id_private.cm_id.ib"), id) ? key :
											      0;
}

void see_transport_owner(struct sighting *seen, const char *handler)
{
	const struct sources *sources = seen->sources;
	struct kmem *kmem = sources->kmem;

	seen->is_part = seen->object.parent;
	if (seen->is_part)
		seen->object.owner =
			tracked_owner(sources, field_address(kmem, seen->object.parent,
							     "rdma_cm:rdma_id_private.res"));
	else if (!history_record(sources->history, seen->kind, seen->address, &seen->record))
		seen->object.owner.module =
			module_with_code(sources->pool, need_field(kmem, seen->address, handler));
}
