#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Case A is saved in a guest with no debug data, and given its source lines afterwards.
. "$(dirname "$0")/../selftests/lib.sh"

top=$here/../..
modules=$("$top/tests/faults/build" "$1" a) && other=$("$top/tests/faults/build" "$1" a-control) || exit
CALL='^ ?smc_ib_port_event_work.*net/smc/smc_ib.c:'
line=$(grep -n 'smc_ib_remember_port_attr(smcibdev, port_idx' "$modules/source/net/smc/smc_ib.c" | cut -d: -f1)

"$top/scripts/guest" -k "$1" -m "$modules" -s "$work" -t 600 -a 'mitigations=off norandmaps' -- env RDMALIFE_DEBUG_DIR= \
	sh -c "modprobe smc && rdmalife trace --events -o $trace -- $top/scripts/demo-guest case_a" >"$work/text"
check "the live report has no lines" not grep -E "$CALL" "$work/text"
check "report has the right one" eval "rdmalife report --debug-dir $modules $trace | grep -E '$CALL$line '"
check "and the inlined calls" eval "rdmalife report --debug-dir $modules $trace | grep -E '^ smc_ib_remember_port_attr net/smc/smc_ib.c:[0-9]+ .inline'"
check "another build's debug data is refused" exits 1 'not using .*smc.ko.debug: .*another build id' \
	rdmalife report --debug-dir "$other" "$trace"
check "and gives no lines" not grep -E "$CALL" "$work/out"

mkdir "$work/modules" && cp "$modules/smc.ko.debug" "$work/modules/smc.ko"
rdmalife report --debug-dir "$modules" --format plain "$trace" | grep -F '[smc]' |
	"$("$top/scripts/kernel" source "$1")/scripts/decode_stacktrace.sh" \
		"$work/modules/smc.ko" "$modules/source" "$work/modules" >"$work/decoded" 2>&1
check "decode_stacktrace.sh resolves the plain form" grep -E "$CALL$line" "$work/decoded" || comment "$work/decoded"
finish
