#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The patched modules are swapped in and out, and every refusal leaves things as they were.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"

directory=$built/kmod/$(uname -r)

all_are() {
	rdmalife modules status --json | query ".[0].modules | length == 5 and all(.state == \"$1\")" - &&
		rdma link show rxe0/1 | grep 'ACTIVE.*netdev dummy0'
}

instances() {
	stat -c %i /sys/module/{ib_core,rdma_cm,rdma_ucm,rdma_rxe,smc}/initstate /sys/class/infiniband/rxe0
}

# refuses PATTERN ARGUMENT...
refuses() {
	local before

	before=$(instances)
	exits 2 "$1" rdmalife modules "${@:2}" && [[ $(instances) == "$before" ]]
}

# altered MODULE SED: a copy of the set in $work/altered.
altered() {
	mkdir -p "$work/altered" && cp "$directory"/*.ko "$work/altered" &&
		LC_ALL=C sed -i "$2" "$work/altered/$1.ko"
}

# A version is eight bytes, of which the last four are zero, before its symbol's name.
another_version() {
	local name

	altered rdma_cm '' && name=$(grep -obUaP '\x00{4}module_layout\x00' "$work/altered/rdma_cm.ko" | head -1 | cut -d: -f1) &&
		printf 'XXXX' | dd of="$work/altered/rdma_cm.ko" bs=1 seek=$((name - 4)) conv=notrunc status=none
}

need rping
need_throwaway
[[ -d $directory ]] || skip_all "needs 'make kmod' for this kernel"
need_rxe
need_module smc
check "status shows the stock modules" all_are stock

must serve 7101 rping -s -a $ADDRESS -p 7101
check "load refuses while a process uses them" refuses 'nothing was changed: .* in use by rping' load
kill "$server" && wait "$server"
must modprobe nvme-rdma
check "or a module" refuses 'rdma_cm is in use by the module nvme_rdma' load
must rmmod nvme-rdma
trace_start
check "or a tracer" refuses 'the tracer rdmalife \(pid [0-9]+\) pins' load
kill "$tracer" && wait "$tracer"
must wait_for grep -qx 0 /sys/module/rdma_ucm/refcnt

check "a directory without them" refuses 'no rdmalife_hooks.ko in /etc' load --dir /etc
must altered smc 's/vermagic=6/vermagic=5/'
check "another kernel's" refuses 'smc.ko was built for 5\.' load --dir "$work/altered"
must another_version
check "other symbol versions" refuses 'another version of the symbol module_layout' load --dir "$work/altered"
must altered smc 's/rdmalife_wait/rdmalife_wais/g'
check "a failure midway" not rdmalife modules load --dir "$work/altered"
check "brings the stock modules and the link back" all_are stock

must modprobe ib_umad
check "load leaves an ib_core that another module needs" \
	eval "rdmalife modules load 2>&1 | grep 'ib_core is left as it is: .* by the module ib_umad'"
check "and swaps the rest" eval 'is_patched rdma_cm && ! is_patched ib_core'
must rmmod ib_umad

for round in 1 2; do
	rdmalife modules load >"$work/out" 2>"$work/err"
	check "round $round: load" all_are patched || comment "$work/err"
	check "it names the link" grep 'rxe0 on dummy0 will be dropped and re-created' "$work/err"
	check "and the fixes" grep 'fixed: cma-id-table: ' "$work/out"
	check "rping works" work_rping
	((round == 1)) || break
	must modprobe ib_umad
	check "restore refuses while a module needs the patched ib_core" refuses 'in use by the module ib_umad' restore
	must rmmod ib_umad
	check "restore" rdmalife modules restore
	check "gives the stock modules" all_are stock
	check "without the hook module" test ! -e /sys/module/rdmalife_hooks
done

must serve 7101 rping -s -a $ADDRESS -p 7101
check "restore refuses while they are in use" refuses 'in use by rping' restore
kill "$server" && wait "$server"
check "NVMe works on them" eval 'modprobe -a nvmet-rdma nvme-rdma && work_nvme'
check "NFS works on them" work_nfs
check "smc_diag works on them" eval 'modprobe smc_diag && smc_peers diag 127.0.0.1 7112'

must eval 'echo integrity >/sys/kernel/security/lockdown'
check "lockdown refuses unsigned modules" refuses 'not signed, and kernel lockdown' load
expect_quiet_kernel
finish
