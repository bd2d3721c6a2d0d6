#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A module that the project knows nothing about makes stale calls on patched rdma_cm.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

fails_with() {
	stranger "${@:2}" 2>&1 | grep "$1"
}

quarantine_has() {
	test "$(hooks quarantined)" "$@"
}

need rping cm_churn
need_patched rdma_cm
need_stranger
need_rxe

trace_start
if ! has_kasan; then
	check "without --enforce nothing is refused" fails_with 'Invalid argument' stale-call 1
	check "and the report says what would have been" wait_for grep 'it would have been refused' "$work/text"
fi
check "there is no quarantine" quarantine_has = 0
trace_stop

trace_start --enforce
check "a second enforcer is refused" exits 4 'another tracer is enforcing' rdmalife trace --enforce
check "a stale call gets ESTALE" fails_with 'Stale file handle' stale-call 1
check "also after 5000 new ids" fails_with 'Stale file handle' stale-call-later 5000
check "a second destruction is turned away" stranger destroy-again
must cm_churn $ADDRESS 4000
trace_stop
expect "each is one finding, refused" 'findings | map([.rule, .at.function, .action]) == [
	["use-after-free", "rdma_set_ack_timeout", "refused"], ["use-after-free", "rdma_set_ack_timeout", "refused"],
	["double-destroy", "rdma_destroy_id", "refused"]] and all(.stacks.access | within("stranger"))'
expect "the summary has the quarantine, which is full" 'summary | .actions.refused == 3 and .complete and
	(.enforcement | .level == "prevent" and (.hooks | .quarantined == .quarantine and .quarantined_bytes > 0))'
wait "$tracer"

trace_start --enforce --max-objects 2 --ring-size 16 --events
kill -STOP "$tracer"
check "with a full table and a full ring, rping works" work_rping
check "and so do 500 ids" cm_churn $ADDRESS 500
kill -CONT "$tracer"
check "nothing was refused" eval "! grep '\"type\":\"finding\"' $trace"
check "ids are in the quarantine" quarantine_has -gt 0
cm_churn $ADDRESS 3000 &
churn=$!
kill -KILL "$tracer"
check "SIGKILL amid traffic leaves it running" wait $churn
check "and the quarantine drains" wait_for quarantine_has = 0
expect_quiet_kernel
finish
