#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: tests/host/last_words.sh KERNEL c|d|stale [kdump]
#
# The kernel panics before the loader can run. With no option set, the console has the finding, and
# the dump gives what a live trace does. With "kdump", the kernel dumps itself, and makedumpfile filters that.
# KEEP names a file for a copy of the dump.
. "$(dirname "$0")/../selftests/lib.sh"
. "$(dirname "$0")/foreign_dumps.sh"

if [[ $1 == --guest ]]; then
	bug=$2 ending=$3 out=$4 trace=$4/live.json
	[[ ! -e /proc/vmcore ]] || exec makedumpfile -c -d 31 /proc/vmcore "$out/vmcore"
	[[ $ending != kdump ]] || must kexec -p "$5" --initrd /run/result/initrd --append "$(sed 's/crashkernel=\S*//' /proc/cmdline) nr_cpus=1 irqpoll reset_devices"
	[[ $ending == live ]] || trace=$work/trace.json
	[[ $bug != stale ]] || load_stranger
	# New kernels want a local route. In the usual tables, one would also make the address that of lo.
	ip route add local 192.0.2.0/24 dev lo table 100 && ip rule add to 192.0.2.0/24 table 100
	trace_start
	[[ $ending == live ]] || { sysctl -qw kernel.panic_on_oops=1 && kill -STOP "$tracer"; }
	case $bug in
	c) cm_race unroutable ;;
	d) cm_race listen-while-binding ;;
	stale) stranger stale-call 1; [[ $ending != live ]] && echo c >/proc/sysrq-trigger ;;
	esac &
	must wait_for query 'findings != []'
	exit
fi

top=$(realpath "$here/../..") kernel=$1 bug=$2 ending=${3:-dump} options=() core=$work/vmcore
[[ $bug == stale ]] || options=(-m "$("$top/tests/faults/build" "$kernel" "$bug")") || exit
image=$("$top/scripts/kernel" image "$kernel")/boot/vmlinuz-$("$top/scripts/kernel" release "$kernel")
# What the two runs must have in common. The kernel's own frames differ with the way into a system call.
ESSENCE='map(select(.type == "finding"))[0] | {rule, kind: .object.kind, at: .at.function, stacks: (.stacks | map_values(map([.function, .offset, .module])))}'

# in_guest ENDING OPTION...
in_guest() {
	"$top/scripts/guest" -k "$kernel" "${options[@]}" -s "$work" -t 600 -a 'mitigations=off norandmaps cryptomgr.notests' "${@:2}" -- \
		"$0" --guest "$bug" "$1" "$work" "$image" &>"$work/$1.output"
}

check "the live trace has a finding" in_guest live || comment "$work/live.output"
if [[ $ending == kdump ]]; then
	in_guest kdump -l "$work/console" -a crashkernel=448M
else
	in_guest dump -l "$work/console" --dump "$core"
fi
check "the guest has left a dump" test -s "$core" || comment "$work/$ending.output"
read -r rule function kind < <(jq -rs "$ESSENCE"' | "\(.rule) \(.at) \(.kind)"' "$work/live.json")
check "the console has the finding" grep -aE "BUG: rdmalife: $rule in $function, on $kind " "$work/console"

! is_foreign "$kernel" || read_in_guests "$kernel" "$core"
check "report --core finds it" says 1 "" rdmalife report --core "$core" --json
rdmalife report --core "$core" --json >"$trace" 2>"$work/errors"
check "with the rule, the object and the stacks of the live trace" diff <(jq -s "$ESSENCE" "$work/live.json") <(jq -s "$ESSENCE" "$trace")
if [[ $bug != stale ]]; then
	check "and has the crash itself" query 'any(.rule == "kernel-report" and .kernel_report.kind == "page-fault")'
	check "explain --core reads the log" eval "rdmalife explain --json --core $core | query 'any(.kind == \"page-fault\" and .in_scope)' -"
fi
[[ $bug != d ]] || check "tied to its object, with the stack of its allocation" query 'sequels[0] | .object.kind == "cm_id" and (.stacks.alloc | through("ucma_create_id"))'
check "ls --core has what lived, with the tracer's ages" eval "rdmalife ls --json --core $core |
	query 'any(.kind == \"ib_device\" and .name == \"rxe0\") and (\"$bug\" != \"d\" or any(.kind == \"cm_id\" and .owner.comm == \"cm_race\" and .age < 60))' -"
[[ -z ${KEEP-} ]] || cp --sparse=always "$core" "$KEEP"
truncate -s $(($(stat -c %s "$core") * 9 / 10)) "$core"
check "a dump that is cut says so" says 3 'the file is cut' rdmalife report --core "$core"
finish
