/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What rdma_ucm keeps for each id of a process: struct ucma_context. ucma_get_ctx() and
 * ucma_put_ctx() have no probe, as they would be a third of all probe runs.
 */
#ifndef RDMALIFE_PROBES_UCMA_CTX_H
#define RDMALIFE_PROBES_UCMA_CTX_H

#define UCMA_CTX_TRAITS                                                                        \
	(TRAIT_LOOKS_DEAD_EARLY | TRAIT_RELEASE_GATE | TRAIT_COUNTED_USERS | TRAIT_COMMANDED | \
	 GATES_ANSWERED_IN(rdma_ucm))

/* clang-format off */
#define UCMA_CTX_PROBES(X)									\
	X(rdma_ucm, ucma_alloc_ctx,           UCMA_CTX, CREATE, RET, FACT_ONE_PATH)		\
	X(rdma_ucm, ucma_event_handler,       UCMA_CTX, CHECK,  MEMBER(0, rdma_cm_id, context), GATED) \
	X(rdma_ucm, ucma_close_id,            UCMA_CTX, CHECK,  OUTER(0, ucma_context, close_work), GATED) \
	X(rdma_ucm, ucma_destroy_private_ctx, UCMA_CTX, FREE,   ARG(0), FACT_ONE_PATH | commands_in_flight(hit))
/* clang-format on */

#endif
