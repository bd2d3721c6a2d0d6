#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A second tracer attaches while a QP is being destroyed, which cancels the first one's sight of the
# free. That must not become a leak.
. "$(dirname "$0")/lib.sh"

if [[ ${1-} == command ]]; then
	stranger destroy-qp-slowly &
	must wait_for blocked_in $! destroy_after_signal
	must rdmalife trace -- true
	kill $!
	wait
	exit
fi

need
need_stranger
need_rxe
rdmalife trace --leaks --stuck-after 1000 -o "$trace" -- "$0" command >"$work/text" 2>"$work/errors"
expect "the free was missed" 'summary | .command_status == 0 and .live.qp == 1'
expect "which is no finding" 'findings == []'
finish
