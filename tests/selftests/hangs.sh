#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Teardowns that hang while the tracer is not looking: before it starts, and while it is stopped.
. "$(dirname "$0")/lib.sh"

holders() {
	rdmalife holders --json rxe0 >"$work/holders"
	query ".[0] | $1" "$work/holders" || ! cat "$work/holders"
}

need
need_stranger
need_waiting_device
sleep 1000 3</dev/infiniband/uverbs0 &
holder=$!
at_exit kill $holder
must wait_for grep -q sleep /proc/$holder/comm
must stranger keep-cq
must stranger keep-drivers-cq "${PROVIDER/rxe/rdma_rxe}"
stranger remove-device &
remover=$!
must wait_for blocked_in $remover ib_uverbs_remove_one
check "the driver is no holder, and the module that asked for the removal does not block it" holders '.complete and
	(.holders | map([.kind, .owner.module // .owner.comm, .blocking]) == [["uverbs_file", "sleep", true], ["cq", "stranger", false]])'

check "a trace that ends before an older hang is overdue is incomplete" \
	exits 3 '' rdmalife trace --stuck-after 1000 -o "$trace" -- true
check "and counts it" query 'summary | .losses.teardowns == 1 and .findings == 0'

ip link add spare0 type dummy
must stranger leak-netdev spare0
ip link del spare0 &
must wait_for blocked_in $! netdev_run_todo
trace_start --stuck-after 2
wait_for query 'findings | length == 2'
expect "a hang from before the trace is reported as holders would" 'findings | any(.rule == "stuck-teardown" and
	.began_before_trace and .object.name == "rxe0" and .task.pid == '$remover' and .holders[0].owner.pid == '$holder')'
expect "and so is that of a netdev" 'findings | any(.began_before_trace and .object.name == "spare0" and .references == 1)'

must stranger spoil-cq
check "memory that cannot be read makes the answer of holders incomplete" holders '(.complete | not) and (.gaps | length == 1)'
check "and that of ls" exits 3 'could not read memory' rdmalife ls
stranger let-go
kill $holder
must wait $remover
check "the trace says that both ended" wait_for query 'map(select(.type == "teardown")) | length == 2'

must rdma link add rxe0 type "$PROVIDER" netdev dummy0
must stranger ignore-removal 1
kill -STOP "$tracer"
rdma link del rxe0 &
remover=$!
must wait_for stays_in $remover cma_remove_one
stranger let-go
must wait $remover
kill -CONT "$tracer"
trace_stop
expect "a hang that begins and ends while the tracer is stopped is one finding" 'findings[2:] | length == 1 and (.[0] |
	.rule == "stuck-teardown" and .ended and .seconds > 2 and .object.name == "rxe0" and .task.pid == '$remover')'
expect "none is left, and nothing was lost" 'summary | .stuck == 0 and .complete'
check "report equals the live text" eval "rdmalife report $trace | diff - $work/text"

must rdma link add rxe0 type "$PROVIDER" netdev dummy0
rdmalife trace --leaks -o "$trace" -- bash -c 'echo keep-cq >/proc/stranger && echo spoil-cq >/proc/stranger' >"$work/text"
expect "a search for leaks that cannot read an object says so" 'summary.losses.holders == 1'
stranger let-go
expect_quiet_kernel
finish
