#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The RDMA stack is built into the kernel, and netdevs have one plain counter, as in syzbot's configs.
. "$(dirname "$0")/lib.sh"

need
[[ -d /sys/class/infiniband && ! -e /sys/module/ib_core/initstate ]] || skip_all "needs a kernel with ib_core built in"
need_stranger
need_rxe
trace_start --stuck-after 3
expect "no probe waits for a module" '.[0].probes | all(.state != "waiting")'

stranger stale-call 1 2>/dev/null
must stranger ignore-removal 2
check "ls finds the device, and the ids on it" eval "rdmalife ls --json | query '
	any(.kind == \"ib_device\" and .name == \"rxe0\") and (map(select(.kind == \"cm_id\" and .device == \"rxe0\")) | length == 2)' -"
check "holders counts a netdev's references" eval "rdmalife holders --json dummy0 | query '.[0] | .complete and .references > 0' -"
rdma link del rxe0 &
wait_for_finding stuck-teardown
stranger let-go
must wait $!
trace_stop
expect "a stale call is caught" 'findings[0] | .rule == "use-after-free" and .object.owner.module == "stranger"'
expect "and a hang, with its holder" 'findings[1].holders[0] | .kind == "cm_id" and .count == 2 and .blocking'
expect "only probes on functions that this build inlined are lost" 'summary | .lost == .losses.probes'
check "--watch-netdev says what it needs" exits 4 CONFIG_PCPU_DEV_REFCNT rdmalife trace --watch-netdev lo -- true
finish
