#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What --heap cannot see is never a finding, and may make its run incomplete.
. "$(dirname "$0")/lib.sh"

# A bulk free has no tracepoint, so it is not seen while ftrace is off.
if [[ ${1-} == free-unseen ]]; then
	sysctl -q kernel.ftrace_enabled=0 && hoarder free_in_bulk free_in_bulk && sysctl -q kernel.ftrace_enabled=1 && rmmod hoarder
	exit
elif [[ ${1-} == misuse-after-loss ]]; then
	sysctl -q kernel.ftrace_enabled=0 && sleep 2 && sysctl -q kernel.ftrace_enabled=1 || exit
	for _ in 1 2 3; do
		hoarder queue_after_free && sleep 1 || exit
	done
	exit
fi

need
need_throwaway
module_file hoarder >/dev/null || skip_all "needs module/hoarder.ko, built for this kernel"
must load_hoarder

must hoarder renew_table
check "an older table that is renewed through kfree_rcu() is no leak" \
	exits 0 '' rdmalife trace --heap-module hoarder --repeat 3 -- bash -c 'echo renew_table >/proc/hoarder'

rdmalife trace -o "$trace" --heap-module hoarder --heap-module mistyped --max-objects 100 -- \
	bash -c 'echo keep_many >/proc/hoarder' >"$work/text" 2>"$work/errors"
check "a full table makes the run incomplete" test $? = 3
expect "it counts what found no room, and stays within its own" 'findings == [] and
	(summary | .losses.objects > 0 and .live.allocation < 500)'
check "it names the option" grep -e '^rdmalife: lost: .*--max-objects' "$work/text"
check "a module that never came is named" grep 'mistyped: no such module' "$work/errors"

rdmalife trace -o "$trace" --heap-module hoarder --leaks -- "$0" free-unseen >"$work/text" 2>"$work/errors"
check "so does a lost free" test $? = 3
expect "which is counted, and is no leak" 'findings == [] and (summary | .losses.allocations > 0 and .live.allocation > 0)'

must load_hoarder
rdmalife trace -o "$trace" --heap-module hoarder -- "$0" misuse-after-loss >"$work/text" 2>"$work/errors"
expect "each finding that a loss could explain is withheld, and counted" 'findings("use-after-free") == [] and summary.losses.findings >= 3'
check "but is named only once" diff <(grep 'not reporting' "$work/errors" | sort) <(grep 'not reporting' "$work/errors" | sort -u)
finish
