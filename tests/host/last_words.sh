#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Case D panics the kernel before the loader can run, and the console still shows the finding.
. "$(dirname "$0")/../selftests/lib.sh"

top=$here/../..
modules=$("$top/tests/faults/build" "$1" d) || exit
# shellcheck disable=SC2016
"$top/scripts/guest" -k "$1" -m "$modules" -l "$work/console" -t 600 \
	-a 'mitigations=off norandmaps oops=panic ftrace_dump_on_oops' -- \
	rdmalife trace -- sh -c 'kill -STOP $PPID && exec "$0" listen-while-binding' "$built/selftests/cm_race" \
	>"$work/text" 2>/dev/null
check "the guest died" test $? = 125
check "of a panic" grep 'Kernel panic' "$work/console"
check "the loader printed no finding" not grep BUG: "$work/text"
check "the console has it" grep -E 'BUG: rdmalife: use-before-init in rdma_listen, on cm_id ffff' "$work/console"
finish
