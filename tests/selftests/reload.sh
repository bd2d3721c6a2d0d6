#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tracer starts with no RDMA module loaded, and modules then come, go and come again.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

# loaded MODULE TIMES
loaded() {
	wait_for query "map(select(.type == \"module\" and .name == \"$1\" and .state == \"loaded\")) | length == $2"
}

need rping
need_throwaway
[[ ! -d /sys/module/ib_core ]] || skip_all "needs a kernel that has not loaded ib_core"
modprobe dummy numdummies=0
trace_start --events
expect "the modules' probes wait" '.[0].probes | all((.module == "vmlinux") == (.state == "attached"))'

for round in 1 2; do
	must modprobe -a rdma_rxe rdma_ucm smc
	check "round $round: smc is picked up" loaded smc $round
	must loaded rdma_ucm 1
	must add_link rxe0 dummy0 $ADDRESS
	check "round $round: rping" work_rping
	check "round $round: rmmod smc" rmmod smc
	must rdma link del rxe0
	check "round $round: rmmod rdma_rxe" rmmod rdma_rxe
	must ip link del dummy0
done
trace_stop

expect_clean
expect "each round's devices were seen from their creation to their free" '
	[events("ib_device", "smc_ib_device"; "create", "free") | length] == [2, 2, 2, 2]'
expect "smc's own probes ran in both rounds" 'events("smc_ib_device"; "call") |
	map(select(.function == "smc_ib_port_event_work").object.generation) | unique | length == 2'
expect_quiet_kernel
finish
