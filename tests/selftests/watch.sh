#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rping runs over a watched netdev, and every hold and put is seen with its stack.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

need rping
need_rxe
trace_start --events --watch-netdev dummy0
check rping work_rping
trace_stop

expect_clean
expect "holds and puts are counted" 'summary.netdevs[0] | .name == "dummy0" and .holds > 0 and .puts > 0'
expect "each is an event" 'summary.netdevs[0] as $netdev |
	(events("net_device"; "hold") | length) == $netdev.holds and
	(events("net_device"; "put") | length) == $netdev.puts'
expect "rdma_cm's are among them" 'events("net_device"; "put") | any(.stack | within("rdma_cm"))'
expect "ids have their CM events" 'events("cm_id"; "handler") | any(.cm_event == "ESTABLISHED")'
finish
