#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Modules are loaded and used while the tracer is stopped, so before it can attach their probes.
. "$(dirname "$0")/lib.sh"

# unseen MODULE COMMAND...
unseen() {
	kill -STOP "$tracer"
	must "${@:2}"
	kill -CONT "$tracer"
	check "$1 is named" wait_for grep "^rdmalife: $1 was in use before its probes" "$work/errors"
	must wait_for tracer_is_idle
}

add_device() {
	modprobe -qa crc32c_generic crc32_generic
	modprobe rdma_rxe && add_link rxe0 dummy0 "$ADDRESS"
}

make_ids() {
	modprobe rdma_ucm && cm_churn "$ADDRESS" 3
}

come_and_go() {
	modprobe smc && rdma link del rxe0 && rmmod smc
}

need cm_churn
need_throwaway
[[ ! -d /sys/module/ib_core ]] || skip_all "needs a kernel that has not loaded ib_core"
modprobe dummy numdummies=0
trace_start
unseen ib_core add_device
unseen rdma_ucm make_ids
unseen smc come_and_go
trace_stop
expect "each is a loss, and none a finding" 'findings == [] and (summary | .losses.modules == 3 and (.complete | not))'
finish
