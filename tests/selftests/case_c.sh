#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Case C, re-created: an address that is routed to lo resolves to no netdev, which is then used.
# Its control is in rules.sh, on the stock ib_core.
. "$(dirname "$0")/lib.sh"

need cm_race
need_fault c
need_rxe
trace_start --stuck-after 1000

ip route add 192.0.2.0/24 dev lo
cm_race unroutable &
wait_for_finding kernel-report
trace_stop
expect "null-object on the net_device, under addr_resolve" 'findings | (.[0] |
	.rule == "null-object" and .object.kind == "net_device" and
	.at.function == "rdma_copy_src_l2_addr" and
	(.stacks.access | through("addr_resolve") and through("rdma_resolve_addr")))'
# The task dies with its locks held, of which the kernel may complain as well.
expect "the kernel did fault, in that task" 'findings | .[1].task.pid == .[0].task.pid and
	(.[1:] | all(.rule == "kernel-report"))'
let_it_happen "case c"
finish
