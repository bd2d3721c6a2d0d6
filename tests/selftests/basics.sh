#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What must work on every kernel that can be traced, in one short guest.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

need rping cm_churn cm_offend
need_stranger
need_rxe
trace_start --enforce --stuck-after 1000
expect "no probe is missing" '.[0].probes | all(.state != "missing")'
check "rping" work_rping
check "ids churn" cm_churn $ADDRESS 500
check "they make no finding" not grep BUG "$work/text"
check "a process that makes a stale call is contained" eval "cm_offend 'stale-call 1' | grep 'not permitted'"

must stranger ignore-removal 2
check "ls has the device, and the module's ids" eval "rdmalife ls --json >$work/ls && query '
	any(.name == \"rxe0\") and (map(select(.kind == \"cm_id\" and .owner.module == \"stranger\")) | length == 2)' $work/ls"
rdma link del rxe0 &
remover=$!
must wait_for stays_in $remover cma_remove_one
check "holders is complete" exits 0 '' rdmalife holders
check "and names the device and the module" eval "cat $work/out; grep '^ib_device rxe0 is being removed by rdma/$remover' $work/out &&
	grep '^It waits for module stranger' $work/out"
stranger let-go
must wait $remover
trace_stop
expect "the stale call has its three stacks" 'findings | length == 1 and (.[0] | .rule == "use-after-free" and
	.at.function == "rdma_set_ack_timeout" and .object.owner.module == "stranger" and
	all(.stacks.access, .stacks.free, .stacks.alloc; within("stranger")))'
expect "the run is complete" 'summary | .complete and .created.cm_id > 500 and .live.cm_id == 0'
expect_quiet_kernel
if [[ $(uname -r) == *-@(amd64|arm64) ]]; then
	check "fixes knows this kernel" eval "rdmalife fixes --json | query 'any(.name == \"cma-id-table\" and .state == \"needed\") and
		all(.state != \"unknown\" or .module == \"siw\")' -"
else
	check "fixes claims nothing of a kernel that is not Debian's" eval "rdmalife fixes --json | query 'all(.state != \"present\")' -"
fi
finish
