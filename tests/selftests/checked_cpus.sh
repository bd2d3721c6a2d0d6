#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The quarantine of the checked modules, while two CPUs free into it.
. "$(dirname "$0")/lib.sh"

RUNTIME=/sys/module/rdmalife_check/parameters

# on CPU ACTION...: those of the hoarder.
on() {
	(taskset -pc "$1" $BASHPID >/dev/null && hoarder "${@:2}")
}

# counts PARAMETER TEST VALUE
counts() {
	echo "$1 is $(<"$RUNTIME/$1")"
	test "$(<"$RUNTIME/$1")" "$2" "$3"
}

flush_from_first() {
	taskset -c 0 tee "$RUNTIME/flush" <<<1 >/dev/null
}

need taskset
need_fault checked-deep
(($(nproc) > 1)) || skip_all "there is only one CPU"
must insmod "$RDMALIFE_DEBUG_DIR/hoarder/hoarder.ko" throwaway=1

trace_start
must flush_from_first
must on 1 have_kernel_write
check "a single free is counted" counts quarantined -ge 1
must flush_from_first
check "a flush reaches what another CPU has gathered" counts quarantined -eq 0

on 0 free_much free_much read_after_free free_much &
first=$!
must on 1 free_much free_much free_twice free_much
must wait "$first"
check "both are let in while they free at once" counts passed_over -eq 0
check "the quarantine is bounded" wait_for counts quarantined_bytes -le $((16 << 20))
must flush_from_first
must on 1 free_much
check "and one CPU can use it all" counts quarantined_bytes -gt $((15 << 20))
trace_stop
expect "each misuse is found, and nothing else" 'summary.complete and
	(findings | map(.at.function) | sort) == ["free_twice", "have_kernel_write", "read_after_free"]'
must flush_from_first
check "no byte is left on the books" counts quarantined_bytes -eq 0
expect_quiet_kernel
finish
