#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A module goes, and leaves the kernel with its code or its variables. At last the kernel runs some.
. "$(dirname "$0")/lib.sh"

come_and_go() {
	insmod "$(module_file litterer)" throwaway=1 "$@" && sleep 0.2 && rmmod litterer
}

# left TYPE SYMBOL
left() {
	expect "a $1 that is left is reported" "findings + sequels | any(.callback.type == \"$1\" and .at.function == \"$2\" and
		.object.kind == \"module\" and .object.name == \"litterer\")"
}

need
need_stranger
trace_start
must come_and_go
must stranger log-bug
trace_stop
expect "a module that tidies up is no finding" 'findings == []'
expect "a BUG line with no stack makes the run incomplete" 'summary | .losses.oopses == 1 and .lost == 1'
wait "$tracer"

trace_start
must stranger underflow
wait_for_finding kernel-report
expect "an underflow in a module that links to rdma_cm is a finding" 'findings[0] | .kernel_report.kind == "refcount" and
	.at.function == "put_too_often"'
must come_and_go leave=timer,running,thread,node
# Where the kernel fills the code of a module that has gone with traps, running it is a panic.
if grep -qw execmem_fill_trapping_insns /proc/kallsyms; then
	must come_and_go leave=work
	wait_for query 'findings | length == 3'
	trace_stop
	skip "the oops that follows" "this kernel would panic"
else
	must come_and_go leave=work seconds=8
	wait_for query 'sequels | any(.kernel_report)'
	trace_stop
	expect "an oops follows from what is left" 'sequels[-1] | (.finding == 3 and .rule == "kernel-report" and .object.name == "litterer")'
fi
expect "work that is pending at the unloading is a finding" 'findings[2] | .callback.type == "work item" and .at.function == "work_runs"'
left timer timer_runs
left "running work item" work_sleeps
left "kernel thread" thread_sleeps
left "list node" governor
expect "each unloading is one finding" 'summary | .findings == 3 and .complete'
check "the saved trace reads the same" diff "$work/text" <(rdmalife report "$trace")
finish
