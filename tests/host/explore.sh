#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# scripts/explore on a patch with two mistakes. With "all" after the kernel, also a replay, a correct patch, guests that end badly, and a race.
. "$(dirname "$0")/../selftests/lib.sh"

top=$(realpath "$here/../..") kernel=$1

# explore STATUS PATCH OPTION...
explore() {
	local status=0

	"$top/scripts/explore" -k "$kernel" -m ib_core,ib_uverbs,ib_cm,iw_cm,rdma_cm,rdma_ucm,rdma_rxe -j 1 -d "$work/home" -o "$trace" \
		-p "$top/tests/explore/$2.patch" "${@:3}" -- "$top/build/selftests/verbs_each" queues >"$work/text" 2>"$work/errors" || status=$?
	((status == $1)) || { echo "status $status" && tail -n 40 "$work/errors" "$work/text" && return 1; }
}

check "a patch with mistakes has findings" explore 1 mistakes -c
expect "exactly its two, which are new" 'findings | map([.rule, .injected.stack[2].function, .was_there_before]) | sort ==
	[["leak", "rxe_srq_from_init", null], ["use-after-free", "rxe_cq_from_init", null]]'
expect "and no path is left" 'summary | .complete and .paths.taken > 3 and .paths.left == 0'
check "the lines that never ran are listed, and no others" test "$(grep -o 'rxe_[a-z]*\.c:[0-9]*' "$work/errors" | xargs)" = 'rxe_srq.c:56 rxe_srq.c:57'
check "JUnit has both" eval "rdmalife report --format junit $trace | grep -o 'BUG: rdmalife: [a-z-]*' | sort -u | wc -l | grep -x 2"
jq -c 'if .type == "finding" then .was_there_before = true elif .type == "summary" then .findings = 0 | .by_rule = {} else . end' "$trace" >"$work/old"
check "what was there before a patch does not count against it" rdmalife report "$work/old"
[[ ${2-} == all ]] || finish

path=$(jq -r 'select(.rule == "leak").injected | select(.path as $path | .replay | contains("-r \($path) ")).path' "$trace")
check "a finding is replayed" explore 1 mistakes -r "$path"
expect "with just its path" '(findings | map(.rule)) == ["leak"] and summary.paths.taken == 1'
check "a correct patch is clean and complete" explore 0 correct
check "a guest that dies is a finding" explore 1 panic -c
expect "with its path, and other guests take the rest" '(findings | map([.rule, .injected.stack[1].function])) ==
	[["kernel-report", "rxe_cq_from_init"]] and (summary.paths | .taken > 2 and .left == 0)'
check "so is one that falls silent" says 1 exploring "$top/scripts/explore" -k "$kernel" -j 1 -d "$work/home" -o "$trace" -t 1 -- \
	bash -c '"$0" queues || kill -STOP -1' "$top/build/selftests/verbs_each"
expect "with the last path that it took" 'findings | map([.key, .injected.kind]) == [["kernel-report:silence:unknown", "failure"]]'
check "one that only runs out of time is incomplete" says 3 'ran out of time' "$top/scripts/explore" -k "$kernel" -j 1 -d "$work/home" -o "$trace" -t 1 -- \
	bash -c '"$0" queues || pkill -STOP -x rdmalife' "$top/build/selftests/verbs_each"
expect "and no finding" 'findings == [] and summary.paths.left > 0'

has_guest() {
	pgrep -f "^[^ ]*qemu.*$work/killed"
}

"$top/scripts/explore" -k "$kernel" -j 1 -d "$work/killed" -w rping &>/dev/null &
PATIENCE=300 must wait_for has_guest
kill -KILL $!
PATIENCE=10 check "a guest ends with the script" wait_for not has_guest

awk -f "$top/tests/corpus/unforce.awk" "$top/tests/corpus/patches/mad-rmpp.patch" >"$work/race.patch"
race=("$top/scripts/explore" -k "$kernel" -j 1 -d "$work/home" -o "$trace" -c -p "$work/race.patch")
check "a window that opens in the middle of a block is found" says 1 exploring "${race[@]}" -w mad
expect "by holding a task there" 'findings | any(.rule == "use-after-free" and .injected.kind == "delay" and (.was_there_before | not))'
check "a command that never comes to the change is incomplete" says 3 'no path was taken' "${race[@]}" -- true
finish
