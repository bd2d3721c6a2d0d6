# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# The netdev goes down while a connection request is being sent again and again.

# Nobody answers at the next address, so the request is sent again, every five seconds.
scenario() {
	local client

	rping -c -a "${ADDRESS%.*}.2" -p 7118 &
	client=$!
	wait_for eval 'rdma resource show cm_id | grep "state CONNECT .*:7118"' && ip link set dummy0 down && sleep 7 &&
		ip link set dummy0 up || return "$BROKE"
	# It may have been told of the failure already.
	kill -KILL $client 2>/dev/null
	! rdma resource show qp | grep 'type GSI state ERR' || return "$SHOWS"
	wait_for grep -s 0000:ffff: /sys/class/infiniband/rxe0/ports/1/gids/{0,1,2} -q || return "$BROKE"
	# On 6.1 the QP is said to be ready again, but receives nothing.
	serve 7101 rping -s -a "$ADDRESS" -p 7101 -C 1 || return "$BROKE"
	client timeout 30 rping -c -a "$ADDRESS" -p 7101 -C 1 || return "$SHOWS"
}
