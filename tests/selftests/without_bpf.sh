#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Where BPF cannot read the kernel, holders answers from /proc, sysfs and RDMA netlink.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

# tells ARGUMENT PATTERN...
tells() {
	local pattern

	exits 3 '' timeout 100 rdmalife holders ${1:+"$1"} && cat "$work/out" || return
	for pattern in "${@:2}" "^Could not read the kernel's memory: "; do
		grep -qE "$pattern" "$work/out" || return
	done
}

if [[ -n ${STATIC-} ]]; then
	install -D "$built/rdmalife-static" "$work/bin/rdmalife"
	PATH=$work/bin:$PATH
fi
need rping verbs_keep strace
need_throwaway
need_rxe
# An old kernel cannot be traced as it is.
! rdmalife ls &>/dev/null || must eval 'echo confidentiality >/sys/kernel/security/lockdown'
check "with nothing stuck it is not sure" exits 3 'no task is waiting in a teardown; could not read' rdmalife holders

must verbs_keep
keeper=$(pidof verbs_keep)
must serve 7101 rping -s -a $ADDRESS -p 7101
check "it has a device's files and resources" tells rxe0 "^   process verbs_keep/$keeper: 1 uverbs_file" \
	"^   process rping/$server: 1 uverbs_file, 1 cm_id"
kill "$server" && wait "$server"
rdma link del rxe0 &
remover=$!
must wait_for stays_in $remover ib_uverbs_remove_one
check "it names the process that keeps a removal waiting" tells '' "^ib_device rxe0 is being removed by rdma/$remover" \
	"^It waits for process verbs_keep/$keeper" "kill $keeper"
check "also as JSON" exits 3 '' rdmalife holders --json $remover
check "which is incomplete" query ".[0] | .holders[0].owner.pid == $keeper and (.complete | not) and .gaps != []" "$work/out"

# The kernel answers a request inside sendto(), so a stop there is to holders what a stuck lock is.
check "it answers even if netlink does not" eval "timeout 40 strace -D -f -o /dev/null -e inject=sendto:delay_enter=60s \
	rdmalife holders >$work/said 2>&1; cat $work/said; grep '^It waits for process verbs_keep/$keeper' $work/said &&
	grep '^Could not read RDMA netlink' $work/said"

must add_link rxe1 dummy1 203.0.113.1
sleep 1000 3<"/dev/infiniband/$(basename /sys/class/infiniband_verbs/uverbs*)" &
other=$!
must wait_for grep -q sleep /proc/$other/comm
rdma link del rxe1 &
must wait_for stays_in $! ib_uverbs_remove_one
check "it gives no command if a file may be another removal's" eval "rdmalife holders --json $remover |
	query '.[0].holders | length > 1 and all(.command == null)' -"
kill "$keeper" $other
check "the removal then ends" wait $remover
finish
