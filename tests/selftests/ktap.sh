# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Results in KTAP, and a scratch directory.

work=$(mktemp -d)
count=0 failures=0 cleanups=()

echo 'KTAP version 1'

# at_exit COMMAND: the last one added runs first.
at_exit() {
	cleanups=("$*" "${cleanups[@]}")
}

clean_up() {
	local cleanup

	for cleanup in "${cleanups[@]}"; do
		eval "$cleanup" &>/dev/null
	done
	rm -rf "$work"
}
trap clean_up EXIT

comment() {
	sed 's/^/# /' "$@"
}

skip_all() {
	echo "1..0 # SKIP $*"
	exit 4
}

skip() {
	echo "ok $((++count)) $1 # SKIP $2"
}

# check NAME COMMAND...: one result. The command's output is shown if it fails.
check() {
	local name=$1 output=$work/check$((++count))

	shift
	if "$@" &>"$output"; then
		echo "ok $count $name"
		return
	fi
	tail -n 80 "$output" | cut -c1-3000 | comment
	echo "not ok $count $name"
	((++failures))
	[[ -z ${STOP_AT_FAILURE-} ]] || finish
	return 1
}

finish() {
	echo "1..$count"
	exit $((failures > 0))
}

# must COMMAND...: a step without which the rest would mean nothing.
must() {
	"$@" && return
	check "set-up: $*" false
	finish
}

# wait_for COMMAND...: the limit only ends a test that has already failed.
wait_for() {
	local deadline=$((SECONDS + ${PATIENCE:-400}))

	until "$@" &>/dev/null; do
		if ((SECONDS > deadline)); then
			echo "# gave up waiting for: $*"
			return 1
		fi
		sleep 0.2
	done
}

not() {
	! "$@"
}

# says STATUS PATTERN COMMAND...: the command has that status, and a line on standard error that
# matches, or with no pattern none at all. Its standard output is left in $work/out.
says() {
	local want=$1 pattern=$2 status=0

	shift 2
	"$@" >"$work/out" 2>"$work/err" || status=$?
	echo "status $status, standard error:" && cat "$work/err"
	((status == want)) || return
	if [[ -z $pattern ]]; then
		[[ ! -s $work/err ]]
	else
		grep -qE -- "$pattern" "$work/err"
	fi
}

# The same, with no other line.
exits() {
	says "$@" && (($(wc -l <"$work/err") <= 1))
}
