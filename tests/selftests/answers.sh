#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# holders finds what is stuck without being told, says which hang is the cause, and fits a screen.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

# tells ARGUMENTS PATTERN...: the text has at most 25 lines, and each pattern.
tells() {
	local pattern

	# shellcheck disable=SC2086
	rdmalife holders $1 >"$work/said" && cat "$work/said" && (($(wc -l <"$work/said") <= 25)) || return
	for pattern in "${@:2}"; do
		grep -qE "$pattern" "$work/said" || return
	done
}

# answers NAME FILTER
answers() {
	rdmalife holders --json ${1:+"$1"} >"$work/answers" && query "$2" "$work/answers" || ! rdmalife holders ${1:+"$1"}
}

need rping script
need_stranger
need_rxe
check "with nothing stuck it says so" tells '' '^No RDMA or netdev teardown is waiting'
check "a terminal sees the progress" eval "script -qec 'rdmalife holders' /dev/null | grep -a 'looking at every task'"
must ip link add spare0 type dummy
must stranger move-to-pci spare0
check "a PCI address leads to what is on it" answers 00:00.0 'map(.object.name) == ["spare0"]'

must stranger ignore-removal 9998
must serve 7101 rping -s -a $ADDRESS -p 7101
first=$server
must serve 7102 rping -s -a $ADDRESS -p 7102
remedy="; to free: kill $first"
! rxe_evicts || remedy=' 1 pd$'
check "10,000 ids of three owners fit a screen" tells rxe0 'module stranger: 9998 cm_id' \
	"process rping/$first: .*1 cm_id.*$remedy" "process rping/$server: "
check "ls counts and filters them" eval "rdmalife ls --summary --kind cm_id --device rxe0 --json |
	query 'map([.count, .owner.comm // .owner.module]) == [[9998, \"stranger\"], [1, \"rping\"], [1, \"rping\"]]' -"
check "also by owner" eval "rdmalife ls --owner $first --json | query 'any(.kind == \"cm_id\") and all(.owner.pid == $first)' -"

rdma link del rxe0 &
remover=$!
must wait_for stays_in $remover cma_remove_one
check "with no argument it names the device and the module" tells '' "^ib_device rxe0 is being removed by rdma/$remover" \
	'^It waits for module stranger' '^That is a kernel bug'

ip link del dummy0 &
netdev=$!
must wait_for blocked_in $netdev netdev_run_todo
rmmod rdma_rxe &
unloader=$!
must wait_for blocked_in $unloader ib_unregister_driver
check "two more wait behind it, by a reference and by a lock" answers '' "map([.teardown.pid, .object.name, .behind.pid]) |
	.[0] == [$remover, \"rxe0\", null] and
	[[$netdev, \"dummy0\", $remover], [$unloader, \"rxe0\", $remover]] - . == []"
check "a blocked task leads to the cause" tells $unloader "behind the teardown of ib_device rxe0 by rdma/$remover" 'module stranger'
check "a module leads to what it holds" answers stranger '.[0].object.name == "rxe0"'
check "a task that waits for nothing" tells $$ 'is in no RDMA or netdev teardown'
stranger let-go
check "all three end" eval "wait $remover && wait $netdev && wait $unloader"
expect_quiet_kernel
finish
