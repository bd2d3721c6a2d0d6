#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A second tracer attaches while tasks are inside probed calls, which cancels the first one's fexit
# programs. That must become neither a leak nor a free under a caller.
. "$(dirname "$0")/lib.sh"

sleeps() {
	awk '/^voluntary_ctxt_switches/ { print $2 }' "/proc/$1/status"
}

# The tracer runs this. It is stopped meanwhile, so that it cannot mend any record before ls runs.
if [[ ${1-} == command ]]; then
	at_exit kill -CONT $PPID
	must stranger make-qps
	stranger wait-in-qps 01 &
	caller=$!
	stranger destroy-qp-slowly &
	destroyer=$!
	must wait_for blocked_in $caller wait_for_signal
	must wait_for blocked_in $destroyer destroy_after_signal
	env "${@:3}" rdmalife trace --stuck-after 1000 --duration 0.1 >/dev/null
	kill -STOP $PPID
	kill $destroyer
	wait $destroyer
	rdmalife ls --kind qp --json >"$2"

	# The caller leaves the first QP, and waits in the same place for the second.
	before=$(sleeps $caller)
	kill $caller
	must wait_for eval "((\$(sleeps $caller) > $before)) && blocked_in $caller wait_for_signal"
	must stranger free-qp 0
	kill $caller
	wait $caller
	stranger free-qp 1
	exit
fi

need
need_stranger
need_rxe
setting=()
for kind in command service; do
	# A service has fentry programs wherever the kernel does not preempt.
	[[ $kind != service ]] || setting=(NOTIFY_SOCKET=@nobody)
	env "${setting[@]}" rdmalife trace --enforce --leaks --stuck-after 1000 -o "$trace" -- \
		"$0" command "$work/ls" "${setting[@]}" >"$work/text" 2>"$work/errors"
	if is_preemptible || { [[ $kind == command ]] && uses_kretprobes; }; then
		expect "as a $kind, a kretprobe saw the free" 'summary | .command_status == 0 and .complete'
	else
		expect "as a $kind, the free was missed, which is counted" 'summary | .command_status == 0 and .losses.frees == 1 and (.complete | not)'
	fi
	expect "its record is right" 'summary.live.qp == 0'
	check "ls does not show it" query 'map(select(.owner.module == "stranger")) | length == 2' "$work/ls"
	expect "there is no finding, and nobody is contained" 'findings == [] and summary.actions.contained == 0'
done
finish
