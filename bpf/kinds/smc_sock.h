/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an SMC socket. */
#ifndef RDMALIFE_KINDS_SMC_SOCK_H
#define RDMALIFE_KINDS_SMC_SOCK_H

#include "rdma_types.h"

/* clang-format off */
struct sock_common { refcount_t skc_refcnt; } CO_RE;
struct sock { struct sock_common __sk_common; } CO_RE;
struct socket { struct sock *sk; } CO_RE;
struct smc_connection { struct work_struct close_work, abort_work; } CO_RE;
/* clang-format on */

/* "sk" is its first member, so a pointer to either is the same number. */
struct smc_sock {
	struct sock sk;
	struct smc_connection conn;
	struct work_struct connect_work, tcp_listen_work, smc_listen_work;
	struct list_head accept_q;
} CO_RE;

static __always_inline bool socket_looks_alive(const struct hit *hit)
{
	return IS_COUNTED(hit->address, smc_sock, sk.__sk_common.skc_refcnt, accept_q);
}

static const struct kind_facts smc_sock_facts = {
	.looks_alive = socket_looks_alive,
	.code = probed_code,
};

#endif
