/* SPDX-License-Identifier: GPL-2.0 */
/* Finding netdevs, and reading their state. */
#ifndef RDMALIFE_INSPECT_NETDEVS_H
#define RDMALIFE_INSPECT_NETDEVS_H

#include "inspect/containers.h"

/* Those of every namespace. One that waits for its references is under its task's pid; others under
 * 0. */
struct entries all_netdevs(struct memory *memory);
/* The netdevs that this task's netdev_run_todo() waits for. */
void add_waiting_netdevs(struct memory *memory, __u64 pid, __u64 task, struct entries *netdevs);
const char *netdev_state(struct memory *memory, __u64 netdev);
__u64 netdev_netns(struct memory *memory, __u64 netdev);
/* Without the one that is never put. */
int netdev_references(struct memory *memory, __u64 netdev);

#endif
