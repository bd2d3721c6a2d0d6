#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tracer is pushed past each limit. It must say so, and find nothing that is not there.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

# incomplete LOSS OPTION
incomplete() {
	expect "it is incomplete, counts the $1, and has no finding" "findings == [] and
		(summary | (.complete | not) and .losses.$1 > 0)"
	check "it names $2" grep -e "^rdmalife: lost: .*$2" "$work/text"
}

resident() {
	awk '/^VmRSS/ { print $2 }' "/proc/$tracer/status"
}

need rping cm_churn
need_stranger
need_rxe

trace_start --max-objects 100
must stranger leak-ids 500
check "past capacity, rping works" work_rping
must stranger let-go
must cm_churn $ADDRESS 300
trace_stop
incomplete objects --max-objects
wait "$tracer"
check "its status is 3" test $? = 3

mkfifo "$work/pipe"
exec 3<>"$work/pipe"
rm "$trace"
rdmalife trace --events --ring-size 64 -o "$trace" >"$work/pipe" 3<&- &
tracer=$!
must wait_for started_or_dead
check "with a stalled reader and then a full ring, ids work" cm_churn $ADDRESS 1000
cat "$work/pipe" >"$work/text" 3<&- &
trace_stop
exec 3<&-
incomplete events --ring-size

order=lllrrrlrlrllrrlrrlllrlrl
trace_start --events
must stranger two-paths $order
check "two paths that differ in a deep frame keep their own stacks" wait_for query "
	def sides(\$op): events(\"cm_id\"; \$op) | map(.stack[8:] | (select(through(\"left_path\")) | \"l\"),
		(select(through(\"right_path\")) | \"r\")) | join(\"\");
	sides(\"create\") == \"$order\" and sides(\"destroy\") == \"$order\""
stranger stale-call 1 2>/dev/null
wait_for_finding use-after-free
before=$(resident)
stranger stale-call 9999 2>/dev/null
check "a storm of findings takes no memory" test $(($(resident) - before)) -lt 1024
trace_stop
expect "it is one report and a count" '(findings | length == 1) and (summary | .repeats[0].count == 10000 and .complete)'
finish
