# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# A link group is terminated while all its packets are lost.

waits_for_peer() {
	blocked_in "$(switch smc-terminator)" smc_cdc_wait_pend_tx_wr
}

# The fix gives up after ten seconds. Without it nothing is cleaned up: once this end has gone, the
# other has a silent peer in its turn, and the removal may wait for that.
scenario() {
	local peers

	stopped_peers idle 7117 && switch rxe-lose-packets 1 && echo 1 >/sys/module/smc/parameters/terminate &&
		wait_for waits_for_peer || return "$BROKE"
	PATIENCE=${UNFIXED:+30} wait_for not waits_for_peer || { ask_holders && return "$SHOWS"; }
	switch rxe-lose-packets 0 && kill -CONT "$peers" && wait "$peers" && smc_tear_down || return "$BROKE"
}
