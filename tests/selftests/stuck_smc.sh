#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Stock 6.1's SMC-R hang is reported with its link group, and the task that is stuck in it.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

GROUP='any(.holders[]; .kind == "smc_link_group" and .blocking and (.task.stack | through("smc_wr_drain_cq")))'

need smc_peers
need_throwaway
need_module rdma_rxe smc
[[ $(smc_obstacle) == *hangs* ]] || skip_all "this kernel does not have the hang"
trace_start --stuck-after 3
must smc_set_up
smc_peers exchange $SMC_ADDRESS 7108 &
peers=$!
must wait_for stays_in $peers smc_wr_drain_cq
check "the link group's teardown is stuck" wait_for query "findings(\"stuck-teardown\") |
	any(.object.kind == \"smc_link_group\" and .task.pid == $peers and (.stacks.access | through(\"smc_wr_drain_cq\")))"

rdma link del rxe_smc &
wait_for query 'findings | any(.object.kind == "ib_device")'
expect "the device's removal waits for that group and its task" "findings | any(.object.name == \"rxe_smc\" and $GROUP)"
kill -KILL "$tracer"
wait "$tracer" 2>/dev/null
check "holders finds them with no tracer" eval "rdmalife holders --json rxe_smc | query '.[0] | $GROUP' -"
finish
