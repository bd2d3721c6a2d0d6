/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions that get an fentry program although they have no exit, as X(function, reason).
 * Each adds a tenth of a second to the end of a trace. docs/design.md compares the ways to probe.
 */
#ifndef RDMALIFE_FENTRY_PROBES_H
#define RDMALIFE_FENTRY_PROBES_H

/* Only for x86-64 does bpf/arch/ know enough of a trampoline's layout for the engine. */
#ifdef __x86_64__
#define HAS_FENTRY 1
#else
#define HAS_FENTRY 0
#endif

enum fentry_reason {
	/* It runs for every id, or often for each connection. Not where tasks can be preempted. */
	FENTRY_FOR_SPEED = 1,
	/* It runs from an interrupt, and the kernel runs no kprobe on top of another. */
	FENTRY_FOR_INTERRUPTS,
};

/* clang-format off */
#define FENTRY_FUNCTIONS(X)                   \
	X(rdma_restrack_add,     SPEED)       \
	X(rdma_copy_src_l2_addr, SPEED)       \
	X(rdma_hold_gid_attr,    SPEED)       \
	X(put_gid_ndev,          INTERRUPTS)  \
	X(cm_process_work,       SPEED)       \
	X(ib_cm_init_qp_attr,    SPEED)       \
	X(rdma_destroy_id,       SPEED)       \
	X(cma_ib_handler,        SPEED)       \
	X(rdma_get_service_id,   SPEED)       \
	X(rdma_read_gids,        SPEED)       \
	X(rdma_init_qp_attr,     SPEED)       \
	X(cma_cm_event_handler,  SPEED)       \
	X(ucma_event_handler,    SPEED)
/* clang-format on */

#endif
