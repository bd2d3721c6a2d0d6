#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each kind is used well, is used after its free, hangs in its teardown, and leaks. A file in kinds/
# says how for one kind: it is read once for each step, with $kind and $step set.
. "$(dirname "$0")/lib.sh"

# shellcheck disable=SC2034 # Those files read $step.
for_each_kind() {
	local step=$1 file kind

	for file in "$here"/kinds/*.sh; do
		kind=$(basename "$file" .sh)
		[[ $kind != smc_* || -d /sys/module/smc ]] || continue
		# shellcheck source=/dev/null
		. "$file"
	done
}

# control [SCENARIO...]: a whole, legal life. The check comes after all kinds have had theirs.
control() {
	local scenario

	for scenario in keep "${@-touch}" destroy; do
		[[ -z $scenario ]] || must stranger "$scenario" "$kind"
	done
}

# The findings of a rule on the current kind.
findings_of() {
	echo "findings(\"$1\") | map(select(.object.kind == \"$kind\"))"
}

# stale RULE FUNCTION: destroys the kept object, and then calls that function on it.
stale() {
	must stranger destroy-then-touch "$kind"
	PATIENCE=60 wait_for query "$(findings_of "$1") | length > 0"
	expect "$kind: a stale call is reported with the object's life" "$(findings_of "$1") | length == 1 and (.[0] |
		.at.function == \"$2\" and (.stacks.access | within(\"stranger\")) and
		(.stacks.alloc | length > 1) and (.stacks.free | length > 1) and .history[0].op == \"create\")"
}

# stuck FUNCTION [COMMAND...]: the command, or else the kept object's destruction, hangs there.
stuck() {
	local function=$1 task

	shift
	(($#)) || set -- stranger destroy "$kind"
	must stranger obstruct "$kind"
	"$@" >/dev/null &
	task=$!
	PATIENCE=60 wait_for query "$(findings_of stuck-teardown) | length > 0"
	must stranger go-on "$kind"
	must wait "$task"
	PATIENCE=60 wait_for query "any(.type == \"teardown\" and .object.kind == \"$kind\")"
	expect "$kind: a teardown that hangs is reported, and so is its end" "($(findings_of stuck-teardown) | length == 1 and
		(.[0] | .object.address != null and (.stacks.access | through(\"$function\")))) and
		any(.type == \"teardown\" and .object.kind == \"$kind\")"
}

# listed FILTER: with no tracer, ls has such an object of the current kind.
listed() {
	check "$kind: ls finds it with no tracer" query "any(.kind == \"$kind\" and $1)" "$work/ls"
}

# leaked [FILTER]
leaked() {
	((++leaks))
	expect "$kind: a leak is one finding" "$(findings_of leak) | length == 1 and (.[0] | ${1-$BY_STRANGER})"
}

BY_STRANGER='.object.owner.module == "stranger" and (.stacks.alloc | through("keep_object"))'

if [[ ${1-} == leak ]]; then
	for_each_kind leak
	exit
fi

need rping verbs_keep ibv_devinfo
need_stranger
need_rxe
need_siw
modprobe -q smc || no_smc=1
PROVIDER=siw must add_link siw0 dummy1 203.0.113.1
must stranger prepare

trace_start --stuck-after 3
for_each_kind control
expect "a legal life is no finding, for any kind" 'findings == []'
for_each_kind stale
for_each_kind stuck
trace_stop
expect "there is no other finding, and nothing was lost" "summary | .findings == $((count - 1)) and .complete and .stuck == 0"
wait "$tracer"

leaks=0
rdmalife trace --leaks -o "$trace" -- "$0" leak >"$work/text" 2>"$work/errors"
for_each_kind leaked
expect "there is no other leak, and nothing was lost" "summary | .findings == $leaks and .complete and .command_status == 0"
check "report equals the live text" eval "rdmalife report $trace | diff - <(grep -v ^KTAP $work/text)"

must rdmalife ls --json >"$work/ls"
for_each_kind listed
[[ -z ${no_smc-} ]] || skip smc_sock "this kernel has no smc"
expect_quiet_kernel
finish
