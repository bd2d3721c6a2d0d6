/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Since 6.13, a BPF function may have its stack in per-CPU memory. What it last worked on stays
 * there, and for the hooks of --heap that is an allocation's address.
 */
#ifndef RDMALIFE_KMEM_BPF_STACKS_H
#define RDMALIFE_KMEM_BPF_STACKS_H

#include "kmem/containers.h"

/* Each one's size, under its per-CPU address. */
struct entries bpf_stacks(struct kmem *kmem);
/* The word was found in the direct map, so one of them has it at the same place in some page. */
bool is_on_bpf_stack(struct kmem *kmem, struct entries stacks, __u64 address, __u64 word);

#endif
