# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# A QP is reset while its sender is paused, and a UD QP is reset under its completer.

scenario() {
	local process status=0

	pause rxe-send || return "$BROKE"
	wait_for is_paused rxe-send | qp_races send >"$work/reset" &
	process=$!
	wait_for eval "grep reset $work/reset || stays_in $process rxe_disable_task" || return "$BROKE"
	[[ ! -s $work/reset ]] || status=$SHOWS
	resume rxe-send
	wait $process || return "$BROKE"
	return "$status"
}

# The QP is a UD one.
scenario_completer() {
	switch rxe-unguarded-runs 0 && qp_races sent || return "$BROKE"
	! is_set rxe-unguarded-runs
}
