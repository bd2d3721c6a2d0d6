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

# The others are for another kernel, or for modules that are not loaded.
fixes_are() {
	rdmalife fixes --json | query "map(select(.state != \"present\")) | .[0].module_loaded and
		(map(select(.module | IN(\"rdma_cm\", \"rdma_rxe\", \"smc\"))) | length > 10 and all(.state == \"$1\")) and
		(map(select(.module == \"nvme_rdma\")) | length == 4 and all(.state == \"needed\" and (.module_loaded | not)))" -
}

instances() {
	stat -c %i /sys/module/{ib_core,rdma_cm,rdma_ucm,rdma_rxe,smc}/initstate /sys/class/infiniband/rxe0
}

settings() {
	smc_peers list && sysctl net.rdma_ucm && ip netns exec tenant sh -c 'smc_peers list | grep TENANT; sysctl net.smc'
}

settings_are_kept() {
	settings | diff "$work/settings" -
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

need rping smc_peers
need_throwaway
[[ -d $directory ]] || skip_all "needs 'make kmod' for this kernel"
need_rxe
need_module smc
check "status shows the stock modules" all_are stock
check "which need their fixes" fixes_are needed

must serve 7101 rping -s -a $ADDRESS -p 7101
check "load refuses while a process uses them" refuses 'nothing was changed: .* in use by rping' load
kill "$server" && wait "$server"
must modprobe -a nvme-rdma rpcrdma smc_diag
check "or any module, and names each" refuses \
	"rdma_cm is in use by the modules nvme_rdma rpcrdma; .*'rmmod nvme_rdma rpcrdma'.*smc is in use by the module smc_diag" load
must rmmod nvme-rdma rpcrdma smc_diag
trace_start
check "or a tracer" refuses 'the tracer rdmalife \(pid [0-9]+\) pins' load
kill "$tracer" && wait "$tracer"
must wait_for grep -qx 0 /sys/module/rdma_ucm/refcnt

# A vendor builds its modules outside the kernel's tree.
must eval "LC_ALL=C sed 's/intree=Y/vendor=Y/' <(xz -dcf $(modinfo -n rdma_ucm)) | head -c -1 >$work/rdma_ucm.ko"
must rmmod rdma_ucm
must insmod "$work/rdma_ucm.ko"
check "or a module of a vendor's stack" refuses "the loaded rdma_ucm is not the kernel's own .*vendor" load
must rmmod rdma_ucm
must modprobe rdma_ucm

must ip netns add tenant
must ip -n tenant link add tenant0 type dummy
must ip netns exec tenant smc_peers pair tenant0 '' TENANT
must ip netns exec tenant sysctl -qw net.smc.autocorking_size=1234
must smc_peers set-up dummy0 rxe0
must sysctl -qw net.rdma_ucm.max_backlog=77
settings >"$work/settings"
check "the modules have settings" test "$(grep -cE 'RDMALIFE|TENANT|= (1234|77)$' "$work/settings")" = 6

check "a directory without them" refuses "none of rdmalife's modules in /etc" load --dir /etc
must altered smc 's/vermagic=6/vermagic=5/'
check "another kernel's" refuses 'smc.ko was built for 5\.' load --dir "$work/altered"
must another_version
check "other symbol versions" refuses 'another version of the symbol module_layout' load --dir "$work/altered"
must altered smc 's/rdmalife_wait/rdmalife_wais/g'
check "a failure midway" not rdmalife modules load --dir "$work/altered"
check "brings the stock modules and the link back" all_are stock
check "with their settings" settings_are_kept

must modprobe ib_umad
check "load leaves an ib_core that another module needs" \
	says 3 'ib_core is left as it is: .* by the module ib_umad' rdmalife modules load
check "and swaps the rest" eval 'is_patched rdma_cm && ! is_patched ib_core'
must rmmod ib_umad

for round in 1 2; do
	rdmalife modules load >"$work/out" 2>"$work/err"
	check "round $round: load" all_are patched || comment "$work/err"
	check "it names the link" grep 'rxe0 on dummy0 will be dropped and re-created' "$work/err"
	check "and the fixes" grep 'fixed: cma-id-table: ' "$work/out"
	check "which are then loaded" fixes_are loaded
	check "the settings are kept" settings_are_kept
	check "rping works" work_rping
	((round == 1)) || break
	must modprobe ib_umad
	check "restore refuses while a module needs the patched ib_core" refuses 'in use by the module ib_umad' restore
	must rmmod ib_umad
	check "restore" rdmalife modules restore
	check "gives the stock modules" all_are stock
	check "with their settings" settings_are_kept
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
