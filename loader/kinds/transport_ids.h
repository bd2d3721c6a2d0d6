/* SPDX-License-Identifier: GPL-2.0 */
/* What the ids of the InfiniBand and iWARP connection managers have in common. */
#ifndef RDMALIFE_KINDS_TRANSPORT_IDS_H
#define RDMALIFE_KINDS_TRANSPORT_IDS_H

#include "kinds/kind.h"

/* The key of the rdma_cm id that is built on this one, or 0. That is then this one's context. */
__u64 rdma_cm_id_above(struct kmem *kmem, __u64 id, struct word context);
/* The owner is that of the rdma_cm id above, or else the module that has the id's handler. */
void see_transport_owner(struct sighting *seen, const char *handler);

#endif
