/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an open uverbs file. */
#ifndef RDMALIFE_KINDS_UVERBS_FILE_H
#define RDMALIFE_KINDS_UVERBS_FILE_H

#include "rdma_types.h"

struct ib_uverbs_file {
	struct kref ref;
	struct list_head umaps;
} CO_RE;

static __always_inline bool file_looks_alive(const struct hit *hit)
{
	return IS_COUNTED(hit->address, ib_uverbs_file, ref.refcount, umaps);
}

static const struct kind_facts uverbs_file_facts = {
	.looks_alive = file_looks_alive,
};

#endif
