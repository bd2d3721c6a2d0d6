# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the tests share: their needs, a tracer in the background, and questions about its trace.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
. "$here/ktap.sh"

# The programs are beside the scripts once installed, and in build/ in a checkout.
built=$here/../../build
# RDMALIFE_BIN names a directory with another build of rdmalife to test.
PATH=${RDMALIFE_BIN:+$RDMALIFE_BIN:}$here:$built/selftests:$built:$built/tools:$PATH:/usr/sbin:/sbin
trace=$work/trace.json
ADDRESS=198.51.100.1
# Asked now, as a test may clear the log.
kasan=$(dmesg 2>/dev/null | grep KernelAddressSanitizer)

need() {
	local program

	((EUID == 0)) || skip_all "needs root"
	for program in rdmalife jq ip rdma "$@"; do
		command -v "$program" >/dev/null || skip_all "needs $program"
	done
}

need_throwaway() {
	[[ $(grep -o 'rdmalife.throwaway=[^ ]*' /proc/cmdline | tail -n 1) == *=1 ]] ||
		skip_all "can harm its kernel, so needs a throwaway guest (rdmalife.throwaway=1)"
}

need_module() {
	modprobe -a "$@" 2>/dev/null || skip_all "needs the modules $*"
}

# add_link NAME NETDEV ADDRESS: a soft device on a new dummy netdev.
add_link() {
	ip link add "$2" type dummy && ip address add "$3/24" dev "$2" && ip link set "$2" up &&
		rdma link add "$1" type "${PROVIDER:-rxe}" netdev "$2"
}

# Debian's kernels have no siw, so tests/build-stranger builds it.
need_siw() {
	[[ ! -d /sys/module/siw ]] && ! modprobe -q siw || return 0
	modprobe -qa iw_cm ib_uverbs libcrc32c
	insmod "$built/selftests/$(uname -r)/siw/siw.ko" 2>/dev/null || skip_all "needs the module siw"
}

need_rxe() {
	modprobe -qa crc32c_generic crc32_generic
	if [[ ${PROVIDER-} == siw ]]; then need_siw; else need_module rdma_rxe; fi
	need_module rdma_ucm
	[[ ! -d /sys/class/infiniband/rxe0 ]] || return 0
	modprobe dummy numdummies=0
	add_link rxe0 dummy0 $ADDRESS || skip_all "cannot add rxe0"
	at_exit ip link del dummy0
}

# On the newest kernels rxe takes a device away from the processes that have it open, as adapters do.
rxe_evicts() {
	grep -qw rxe_disassociate_ucontext /proc/kallsyms
}

# The same as need_rxe, but the removal of rxe0 waits for an open file. Sets $PROVIDER.
need_waiting_device() {
	need_rxe
	PROVIDER=rxe
	rxe_evicts || return 0
	must rdma link del rxe0
	PROVIDER=siw
	need_siw
	must rdma link add rxe0 type siw netdev dummy0
}

# module_file NAME: the stranger and the hoarder are modules that the tracer knows nothing about.
module_file() {
	local file

	for file in "$here/module/$1.ko" "$built/selftests/$(uname -r)/$1.ko"; do
		[[ -e $file ]] && echo "$file" && return
	done
	return 1
}

load_stranger() {
	modprobe -a rdma_cm ib_uverbs
	[[ -e /proc/stranger ]] || insmod "$(module_file stranger)" throwaway=1
}

need_stranger() {
	need_throwaway
	load_stranger 2>/dev/null || skip_all "needs module/stranger.ko, built for this kernel"
}

stranger() {
	echo "$*" >/proc/stranger
}

load_hoarder() {
	insmod "$(module_file hoarder)" throwaway=1
}

# hoarder SCENARIO...
hoarder() {
	local scenario

	for scenario in "$@"; do
		echo "$scenario" >/proc/hoarder || return
	done
}

# borrower SCENARIO...
borrower() {
	local scenario

	for scenario in "$@"; do
		echo "$scenario" >/sys/module/borrower/parameters/run || return
	done
}

# The runner names the build of tests/faults that the guest has.
need_fault() {
	need_throwaway
	[[ " $* " == *" ${FAULT-none} "* ]] || skip_all "needs modules from tests/faults: one of $*"
}

is_preemptible() {
	mountpoint -q /sys/kernel/debug || mount -t debugfs debugfs /sys/kernel/debug
	grep -qsE '\((full|lazy)\)' /sys/kernel/debug/sched/preempt || [[ $(uname -v) =~ PREEMPT(_RT)?\  ]]
}

# Whether the exit of a function that is not among the busiest takes a kretprobe, outside a service.
uses_kretprobes() {
	is_preemptible || printf '%s\n' 6.10 "$(uname -r)" | sort -CV
}

is_patched() {
	grep -qs '^rdmalife-' "/sys/module/$1/version"
}

need_patched() {
	need_module "$@"
	is_patched "$1" || skip_all "needs the patched modules; run 'rdmalife modules load'"
}

# hooks PARAMETER [VALUE]
hooks() {
	local file=/sys/module/rdmalife_hooks/parameters/$1

	if (($# == 2)); then echo "$2" >"$file"; else cat "$file"; fi
}

# switch NAME [VALUE]: reads or sets a switch of a build from tests/faults.
switch() {
	if (($# == 2)); then echo "$1 $2" >/proc/switches; else awk -v name="$1" '$1 == name { print $2 }' /proc/switches; fi
}

is_set() {
	grep -q "^$1 [1-9]" /proc/switches
}

pause() {
	switch "$1" 1
}

is_paused() {
	grep -q "^$1 [0-9]* [1-9]" /proc/switches
}

resume() {
	switch "$1" 0
}

# blocked_in PID FUNCTION: some thread of the process sleeps there.
blocked_in() {
	grep -qs "\] $2[+.]" /proc/"$1"/task/*/stack
}

# stays SAMPLES COMMAND...: it holds each time, so a task is not just passing through.
stays() {
	local samples

	for ((samples = 0; samples < $1; samples++)); do
		"${@:2}" || return
		sleep 0.2
	done
}

# stays_in PID FUNCTION
stays_in() {
	stays 15 blocked_in "$@"
}

# In one look, as a zombie can be reaped between two.
has_ended() {
	! grep -qs '^State:.[^ZX]' "/proc/$1/status"
}

started_or_dead() {
	grep -q '"type":"start"' "$trace" || has_ended "$tracer"
}

# trace_start [OPTION...]: the text goes to $work/text.
trace_start() {
	local status=0

	rm -f "$trace"
	rdmalife trace -o "$trace" "$@" >"$work/text" 2>"$work/errors" &
	tracer=$!
	at_exit kill "$tracer"
	# A test's shorter patience is for findings. Attaching takes as long as ever.
	PATIENCE=$((${PATIENCE:-0} > 400 ? PATIENCE : 400)) must wait_for started_or_dead
	has_ended "$tracer" || return 0
	wait "$tracer" || status=$?
	((status != 4 || count > 0)) || skip_all "$(<"$work/errors")"
	comment "$work/errors"
	must false
}

# Returns at the summary. Detaching takes seconds more under emulation; `wait $tracer` for that.
trace_stop() {
	kill -TERM "$tracer"
	must wait_for grep -qE '^rdmalife: [0-9]+ findings?,' "$work/text"
}

# query FILTER [FILE]: a jq filter over the list of records must give true.
query() {
	jq -se '
		def findings: map(select(.type == "finding"));
		def findings($rule): findings | map(select(.rule == $rule));
		def sequels: map(select(.type == "sequel"));
		def events($kind; $op): map(select(.type == "event" and .object.kind == $kind and .op == $op));
		def summary: map(select(.type == "summary"))[0];
		def through($name): any(.[]; .function | split(".")[0] == $name);
		def within($name): any(.[]; .module == $name);
		'"$1" "${2:-$trace}"
}

expect() {
	check "$1" query "$2" && return
	grep -E '^BUG: |following from|^rdmalife: ' "$work/text" | comment
	tail -n 150 "$work/text" "$work/errors" | comment
}

wait_for_finding() {
	wait_for grep -q "^BUG: rdmalife: $1" "$work/text"
}

expect_clean() {
	expect "${1-}no finding, and complete" 'findings == [] and summary.complete'
}

COMPLAINT='BUG:|kernel BUG at|WARNING:|Oops|\] general protection|non-static key|refcount_t:|list_.* corruption'

# Linux 6.1 warns if blocked_in reads the stack of a task that is runnable under a kretprobe.
kernel_is_quiet() {
	! dmesg | grep -v 'WARNING: .* rethook_find_ret_addr+' | grep -E -A 60 "$COMPLAINT"
}

has_kasan() {
	[[ -n $kasan ]]
}

expect_quiet_kernel() {
	check "the kernel logged no oops or warning" kernel_is_quiet
}

# finish_control NAME PID FUNCTION SWITCH: with the fix left in, the process waits for the paused task.
finish_control() {
	check "$1" wait_for blocked_in "$2" "$3"
	resume "$4"
	check "and then ends well" wait "$2"
	trace_stop
	expect_clean
	expect_quiet_kernel
	finish
}

kasan_has_reported() {
	dmesg | grep 'KASAN: '
}

# KASAN's report if there is one, else the first complaint. A fault names its function later.
kernel_verdict() {
	dmesg -t | awk -v complaint="$COMPLAINT|^general protection|fasync list" '
		/KASAN: .* in range/ && !fault { fault = $1 " " $2 }
		!kasan && fault && /^RIP: 0010:/ { kasan = fault " in " substr($2, 6) }
		!kasan && /BUG: KASAN: / { kasan = $0 }
		!first && $0 ~ complaint { first = $0 }
		END { print kasan ? kasan : first }' |
		sed -E 's/^(BUG|INFO|Oops): //; s/CPU: .* at [^ ]+/in/; s/\+0x.*//; s/(\.(isra|part|constprop)\.0)+//; s/\.$//'
}

# It sleeps in poll() only when it has written out every message. After an oops it may never end.
tracer_is_idle() {
	grep -q '"type":"summary"' "$trace" || grep -q poll "/proc/$tracer/wchan"
}

# verdicts NAME [FINDINGS-TO-SKIP]: a row for the table of `make test-kasan`.
verdicts() {
	local kernel found

	[[ $1 == *unenforced ]] || must wait_for tracer_is_idle
	kernel=$(kernel_verdict)
	found=$(jq -rs --argjson skip "${2:-0}" 'map(select((.finding // .id // 0) > $skip and .rule)) | map("`\(.rule)` on `\(.object.kind)`" +
		if .action == "reported" then "" else ", " + .action end) | unique | join("; ")' "$trace")
	[[ $1 != *unenforced ]] || found='(not running)'
	echo "# verdicts | $1 | ${kernel:-silent} | ${found:-nothing} |"
}

# let_it_happen NAME [SWITCH]: lets a paused task make its stale access, where KASAN can judge it.
let_it_happen() {
	has_kasan || return 0
	[[ -z ${2-} ]] || resume "$2"
	check "KASAN sees it too" wait_for kasan_has_reported
	verdicts "$1"
}
