#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Case A: an RDMA device is removed while smc's port worker is about to query it.
. "$(dirname "$0")/lib.sh"

need
need_fault a a-control
need_module smc rdma_rxe
trace_start

pause smc
must add_link rxe1 dummy1 203.0.113.1
must wait_for is_paused smc
rdma link del rxe1 &
remover=$!
if [[ $FAULT == a-control ]]; then
	check "the removal waits for the worker" wait_for blocked_in $remover smc_ib_remove_dev
	resume smc
	check "and then ends" wait $remover
	trace_stop
	expect_clean
	expect_quiet_kernel
	finish
fi

wait_for_finding free-while-in-use
trace_stop
expect "free-while-in-use on the smc_ib_device" 'findings | length == 1 and (.[0] |
	.rule == "free-while-in-use" and .object.kind == "smc_ib_device" and .object.name == "rxe1")'
expect "it names the worker, the allocation and the free" 'findings[0] |
	.at.function == "smc_ib_port_event_work" and .at.module == "smc" and
	(.stacks.access | through("process_one_work")) and
	(.stacks.alloc | through("smc_ib_add_dev")) and (.stacks.free | through("smc_ib_remove_dev"))'
finish
