#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tracer is blinded in each of several ways. It must count that, and find nothing that is not there.
. "$(dirname "$0")/lib.sh"

SECOND_CPU=/sys/devices/system/cpu/cpu1/online

# lost LOSS NAME
lost() {
	expect "$2" "summary | .losses.$1 > 0 and (.complete | not)"
}

# Three callers have a place in the QP's record, and leave. The fourth, which has none, stays.
free_under_unnamed_caller() {
	local callers=()

	stranger make-qps || return
	for _ in 1 2 3 4; do
		stranger wait-in-qps 0 &
		callers+=($!)
		wait_for blocked_in $! wait_for_signal || return
	done
	kill "${callers[@]::3}" && wait "${callers[@]::3}" && stranger free-qp 0
}

flood_log() {
	local line

	sysctl -q kernel.printk_devkmsg=on
	printf -v line '<7>%900s.' ''
	for _ in {1..600}; do
		echo "$line"
	done >/dev/kmsg
}

need sysctl taskset
need_stranger
need_rxe
[[ -e $SECOND_CPU ]] || skip_all "needs a second CPU that can go offline"

must sysctl -q kernel.ftrace_enabled=0
check "with ftrace off, it refuses to trace" exits 4 'sysctl kernel.ftrace_enabled=1' rdmalife trace -- true
check "doctor says so too" exits 4 '' rdmalife doctor
check "ls still works" rdmalife ls
must sysctl -q kernel.ftrace_enabled=1

ip link add spare0 type dummy
trace_start --watch-netdev spare0 --stuck-after 1000
must stranger call-on-no-id
must free_under_unnamed_caller
must eval "echo 0 >$SECOND_CPU && echo 1 >$SECOND_CPU"
must wait_for tracer_is_idle
must taskset -c 1 bash -c 'echo use-netdev spare0 >/proc/stranger'
kill -STOP "$tracer"
must flood_log
# 6.1 refuses while a BPF program is attached.
switched=$(sysctl -q kernel.ftrace_enabled=0 2>/dev/null && sysctl -n kernel.ftrace_enabled)
sysctl -q kernel.ftrace_enabled=1
kill -CONT "$tracer"
trace_stop
lost pointers "a call on something that is no id"
expect "which is not adopted" 'summary.adopted.cm_id == 0'
lost users "a free under a caller that has no name"
lost references "a CPU that comes back under --watch-netdev"
expect "which is watched again" 'summary.netdevs[0].holds >= 19'
lost log "a log that overruns"
if [[ $switched == 0 ]]; then
	lost outages "ftrace being off for a moment"
else
	expect "ftrace could not be switched off, and no outage is counted" 'summary.losses.outages == 0'
fi
expect "none of it is a finding" 'findings == []'
wait "$tracer"
check "the status is 3" test $? = 3

trace_start --ring-size 16
kill -STOP "$tracer"
must stranger stale-calls-apart 20
kill -CONT "$tracer"
trace_stop
lost stacks "stacks that find the ring full"
lost findings "and findings"
finish
