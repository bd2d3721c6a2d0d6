#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A task and a netdev have names that are meant to upset a terminal, JSON or a log parser.
. "$(dirname "$0")/lib.sh"

netdev=$'\e[2J"\\\xff'
task=$'\e]0;x\a\r"BUG: \x9b'

need
need_stranger
must ip link add "$netdev" type dummy
trace_start --events --watch-netdev "$netdev"
(
	echo -n "$task" >/proc/self/comm
	stranger stale-call 1
	stranger put-too-often "$netdev"
) 2>/dev/null
trace_stop

expect "JSON keeps the task's name" 'findings[0].task.comm == "\u001b]0;x\u0007\r\"BUG: \\x9b"'
expect "and the netdev's" 'summary.netdevs[0].name == "\u001b[2J\"\\\\xff"'
check "JSON is valid UTF-8" iconv -f UTF-8 -t UTF-8 "$trace"
check "the text is printable ASCII" not env LC_ALL=C grep -a '[^ -~]' "$work/text"
check "the text shows the name" grep -F '\x1b]0;x\x07\x0d"BUG\x3a \x9b' "$work/text"
check "only the findings read as titles" test "$(grep -c BUG: "$work/text")" = 2
finish
