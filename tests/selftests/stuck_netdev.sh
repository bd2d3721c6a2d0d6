#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A module leaks one reference to a netdev amid healthy traffic, and `ip link del` hangs.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

holders() {
	rdmalife holders --json "$1" >"$work/holders" && query "$2" "$work/holders" && return
	cat "$work/holders"
	return 1
}

CULPRIT='(.holders[0] | .state == "suspect" and .count == 1 and .owner.module == "stranger" and
	(.stack | through("look_and_forget"))) and .references == 1 and .unexplained == 0'

need rping
need_stranger
need_rxe
trace_start --watch-netdev dummy0 --stuck-after 3

must work_rping >/dev/null
must stranger use-netdev dummy0
check "balanced traffic leaves no suspect" holders dummy0 '.[0].holders |
	all(.state != "suspect") and any(.kind == "ib_device" and .device == "rxe0") and any(.kind == "gid_entry")'

must serve 7101 rping -s -a $ADDRESS -p 7101
rping -c -a $ADDRESS -p 7101 >/dev/null &
must wait_for connected 7101
must stranger leak-netdev dummy0
must stranger use-netdev dummy0
pkill -KILL rping
wait "$server" 2>/dev/null

ip netns add other && ip -n other link add dummy0 type dummy
ip link del dummy0 &
remover=$!
wait_for query 'findings | any(.object.kind == "net_device")'
expect "the trace ranks the leak first, with its stack" "findings[-1] | .object.name == \"dummy0\" and $CULPRIT"
check "so does holders" holders dummy0 "length == 1 and (.[0] | $CULPRIT and .teardown.pid == $remover)"
check "the other namespace's dummy0 is another object" eval "ip netns exec other rdmalife holders --json dummy0 |
	query 'map([.object.state, any(.holders[]; .state == \"suspect\")]) == [[\"removing\", true], [\"registered\", false]] and
		.[0].object.netns != .[1].object.netns' -"
kill -KILL "$tracer"
wait "$tracer" 2>/dev/null
check "with no tracer it does not guess" holders dummy0 '.[0] | .holders == [] and .unexplained == 1 and
	any(.unknown[]; test("--watch-netdev"))'
stranger let-go
check "the removal ends" wait $remover
finish
