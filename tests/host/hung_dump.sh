#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A host that ran no tracer is crashed because it hangs. Its dump says who held each teardown.
. "$(dirname "$0")/../selftests/lib.sh"
# shellcheck source=../selftests/workloads.sh
. "$here/workloads.sh"
. "$(dirname "$0")/foreign_dumps.sh"

if [[ $1 == --guest ]]; then
	load_stranger && add_link rxe1 dummy1 203.0.113.1 && serve 7101 rping -s -a 203.0.113.1 -p 7101 || exit
	ip link add dummy2 type dummy && stranger leak-netdev dummy2 && stranger ignore-removal 2 || exit
	ip link del dummy2 &
	must wait_for blocked_in $! netdev_run_todo
	rdma link del rxe0 &
	must wait_for blocked_in $! cma_remove_one
	echo c >/proc/sysrq-trigger
fi

core=$work/vmcore
"$here/../../scripts/guest" -k "$1" -t 600 --dump "$core" -a 'mitigations=off norandmaps cryptomgr.notests' -- "$0" --guest &>"$work/output"
check "the guest has left a dump" test -s "$core" || comment "$work/output"

# The reader needs no privilege.
as_nobody() {
	((EUID)) && "$@" && return
	setpriv --reuid nobody --clear-groups /proc/self/fd/3 "${@:2}" 3<"$(command -v "$1")"
}

if is_foreign "$1"; then
	read_in_guests "$1" "$core"
	# Only x86-64 has the stacks of tasks in a dump.
	rdmalife holders --json --core "$core" rxe0 >"$trace" 2>"$work/errors"
	expect "holders names the module, and says what it could not see" '.[0] | (.complete | not) and
		any(.holders[]; .kind == "cm_id" and .count == 2 and .owner.module == "stranger")'
else
	chmod a+r "$core" && chmod a+x "$work"
	TIMEFORMAT='%U %S'
	{ time as_nobody rdmalife holders --json --core "$core" >"$trace" 2>"$work/errors"; } 2>"$work/seconds"
	expect "holders names the module that keeps the removal waiting" 'map(select(.object.name == "rxe0"))[0] | .complete and (.traced | not) and
		.teardown.comm == "rdma" and (.teardown.stack | through("cma_remove_one")) and
		(.holders[0] | .blocking and .kind == "cm_id" and .count == 2 and .owner.module == "stranger")'
	check "in under five seconds of a CPU" awk '{ exit $1 + $2 >= 5 }' "$work/seconds"
	comment "$work/seconds"
	strace -o "$work/reads" -e trace=read,pread64 rdmalife holders --core "$core" >/dev/null
	check "and reads under a tenth of the dump" awk -v size="$(stat -c %s "$core")" '{ sum += $NF } END { print sum; exit sum > size / 10 }' "$work/reads"
	check "it finds a netdev by its name" eval "rdmalife holders --json --core $core dummy2 | query '.[0] | .references == 1 and .teardown.comm == \"ip\"' -"
fi
check "ls has a process's objects" eval "rdmalife ls --json --core $core --owner rping |
	query 'any(.kind == \"cm_id\" and .device == \"rxe1\" and .state == \"LISTEN\") and any(.kind == \"uverbs_file\")' -"
check "report does not call it clean" says 3 'no tracer was running' rdmalife report --core "$core"
check "a file that is no dump is refused" says 2 'is no vmcore' rdmalife ls --core "$0"

# A kernel before 6.0 does not say where its symbols are.
while IFS=: read -r place _; do
	printf X | dd of="$core" bs=1 seek="$place" conv=notrunc status=none
done < <(head -c 1M "$core" | grep -abo 'kallsyms_names)')
check "an unknown kernel is a gap" says 3 "could not read the kernel's symbols" rdmalife holders --core "$core"
finish
