#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# `rdma link del` hangs on a module that ignores the removal, and on an open uverbs file.
. "$(dirname "$0")/lib.sh"

STUCK_AFTER=3

holders() {
	rdmalife holders --json "$1" >"$work/holders" && query ".[0] | $2" "$work/holders" && return
	cat "$work/holders"
	return 1
}

# remove FUNCTION
remove() {
	rdma link del rxe0 &
	remover=$!
	must wait_for blocked_in $remover "$1"
}

MODULE='.holders[0] | .kind == "cm_id" and .owner.module == "stranger" and .state == "DEVICE_REMOVAL" and
	.blocking and (.advice | test("Report the module stranger"))'
PROCESS='.holders[0] | .kind == "uverbs_file" and .owner.comm == "sleep" and .owner.cgroup_path == "/holder" and
	.owner.netns > 0 and .blocking and .advice == "Stop this process: kill \(.owner.pid)"'

hold_open() {
	sleep 1000 3</dev/infiniband/uverbs0 &
	holder=$!
	at_exit kill $holder
	must wait_for grep -q sleep /proc/$holder/comm
	echo $holder >"$work/cgroup/holder/cgroup.procs"
}

need
need_stranger
need_waiting_device
mkdir "$work/cgroup" && must mount -t cgroup2 none "$work/cgroup" && mkdir -p "$work/cgroup/holder"
at_exit umount "$work/cgroup"

waits_for_module() {
	must wait_for blocked_in $remover cma_remove_one
	check "with no tracer, holders names the module, in one line" holders rxe0 "($MODULE and .count == 2000) and
		.teardown.pid == $remover and (.traced | not) and any(.unknown[]; test(\"ages\"))"
	stranger let-go
}

waits_for_process() {
	must wait_for blocked_in $remover ib_uverbs_remove_one
	check "and the process" holders rxe0 "$PROCESS"
	check "the text says the same" eval "rdmalife holders rxe0 | grep 'To do: Stop this process: kill $holder'"
	kill $holder
}

must stranger ignore-removal 2000
hold_open
remove '\(cma\|ib_uverbs\)_remove_one'
# The module that was loaded last is the first to be told.
if blocked_in $remover cma_remove_one; then
	waits_for_module
	waits_for_process
else
	waits_for_process
	waits_for_module
fi
must wait $remover
check "a device that has gone" exits 2 "no RDMA device or netdev 'rxe0'" rdmalife holders rxe0

trace_start --stuck-after $STUCK_AFTER
must rdma link add rxe0 type "$PROVIDER" netdev dummy0
must stranger ignore-removal 3
remove cma_remove_one
wait_for_finding stuck-teardown
expect "a trace names the module in time" "findings[0] | ($MODULE) and .seconds < $STUCK_AFTER + 2 and
	.task.pid == $remover and .object.name == \"rxe0\" and (.at.function | IN(\"cma_remove_one\", \"cma_process_remove\"))"
expect "with its age, stack and events" 'findings[0].holders[0] | .count == 3 and .age > 0 and
	(.stack | through("ignore_removal")) and .events[-1].cm_event == "DEVICE_REMOVAL"'
must stranger add-cq
check "holders has the tracer's history, and marks a late holder" holders rxe0 '.teardown.seconds > 0 and
	(.holders | map([.kind, .late, (.stack | within("stranger"))]) == [["cm_id", false, true], ["cq", true, true]])'
stranger let-go
check "the trace says that it ended" wait_for grep -E 'the teardown of ib_device rxe0 ended after [0-9.]+ s' "$work/text"
must wait $remover

must rdma link add rxe0 type "$PROVIDER" netdev dummy0
hold_open
remove ib_uverbs_remove_one
# Not with jq, which would take the CPU from the tracer that is being timed.
wait_for awk '/^BUG: rdmalife: stuck-teardown/ { found++ } END { exit found < 2 }' "$work/text"
expect "a trace names the process in time" "findings[1] | ($PROCESS) and .seconds < $STUCK_AFTER + 2"
kill $holder
must wait $remover
trace_stop
expect "the two rxe0 are distinct" 'findings | length == 2 and .[0].object.generation != .[1].object.generation'
expect "both ended, and nothing was lost" "(map(select(.type == \"teardown\" and .seconds > $STUCK_AFTER).finding) == [1, 2]) and
	(summary | .stuck == 0 and .complete)"
check "report equals the live text" eval "rdmalife report $trace | diff - $work/text"
expect_quiet_kernel
finish
