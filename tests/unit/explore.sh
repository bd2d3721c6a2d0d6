#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Which findings scripts/explore blames on a change.
. "$(dirname "$0")/../selftests/lib.sh"

# finding RULE PLACE PATH [FAILED-FUNCTION]
finding() {
	jq -cn --args '$ARGS.positional as [$rule, $place, $path, $function] |
		{type: "finding", $rule, key: "\($rule):\($place)", injected: {$path, $function, stack: []}}' "$@"
}

# new_are KEY...: of the findings in $work/with, beside those in $work/without.
new_are() {
	jq -rs -L scripts --slurpfile before "$work/without" 'include "explore"; map({guest: "./1-rping/trace.json", record: .}) |
		findings(""; ""; $before; false)[] | select(.was_there_before | not).key' "$work/with" | diff - <(printf '%s\n' "$@")
}

finding destroy-in-handler old 0000000a >"$work/without"
{
	finding destroy-in-handler old 00000001
	finding stuck-teardown behind 00000001
	finding use-after-free beside 00000001
	finding stuck-teardown elsewhere 00000002
} >"$work/with"
check "what waits behind an old hang is not new, but all else is" new_are stuck-teardown:elsewhere use-after-free:beside

finding use-after-free old 0000000a >"$work/without"
{ finding use-after-free old 00000001 && finding stuck-teardown after 00000001; } >"$work/with"
check "a hang after an old stale access is new" new_are stuck-teardown:after

finding leak same 0000000a kmalloc >"$work/without"
finding leak same 00000001 xa_alloc >"$work/with"
check "so is an old leak on a new path" new_are leak:same

finding leak same 0000000a | jq -c '.injected.stack = [{function: "here"}]' >"$work/without"
{ finding leak same 00000001 && finding leak other 00000001; } >"$work/with"
check "but not one after a delay in another place" new_are leak:other
finish
