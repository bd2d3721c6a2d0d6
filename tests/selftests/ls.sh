#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# ls agrees with the kernel's own list, for ids that are older and younger than the tracer.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

listed() {
	rdmalife ls --json >"$work/ls" && query "$1" "$work/ls" && return
	cat "$work/ls"
	return 1
}

need_workloads
must nvme_connect >/dev/null
check "it works with no tracer" ids_agree
trace_start
must serve 7101 rping -s -a $ADDRESS -p 7101
at_exit kill "$server"
must stranger leak-ids 2
cm_churn $ADDRESS 0 1 >"$work/kept" &
at_exit kill $!
must wait_for grep kept "$work/kept"

check "and with one" ids_agree
check "older ids have no age" listed 'map(select(.kind == "cm_id" and .owner.module == "nvme_rdma")) |
	length >= 2 and all(.age == null and .state == "CONNECT" and .controller == "nvme0")'
check "ids with no device are there" listed 'map(select(.kind == "cm_id" and .device == null and .age > 0) |
	.owner.module // .owner.comm) | sort == ["cm_churn", "stranger", "stranger"]'
check "so are QPs and CQs, under the modules that asked for them" listed \
	'any(.kind == "qp" and .owner.module == "nvmet_rdma") and any(.kind == "cq" and .device == "rxe0")'
check "the text has a line for each" test "$(rdmalife ls --kind cm_id | grep -c '^cm_id ')" = "$(grep -c '"kind":"cm_id"' "$work/ls")"
check "holders says which controller to disconnect" eval "rdmalife holders rxe0 | grep 'nvme disconnect -d nvme0'"
check "without privilege" exits 4 CAP_SYS_ADMIN setpriv --bounding-set=-all --inh-caps=-all rdmalife ls
finish
