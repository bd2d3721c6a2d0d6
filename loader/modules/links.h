/* SPDX-License-Identifier: GPL-2.0 */
/* Soft-RoCE links, which go when rdma_rxe is unloaded. */
#ifndef RDMALIFE_MODULES_LINKS_H
#define RDMALIFE_MODULES_LINKS_H

#include <net/if.h>
#include <stddef.h>

struct link {
	char name[64];
	char netdev[IF_NAMESIZE + 1];
};

/* Returns a new array. */
struct link *links_list(size_t *count);
/* Returns 0 if it exists afterwards, or a negative errno. */
int link_add(const struct link *link);

#endif
