# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# A workload's own network, and what can happen to it.
#
#     client (rxe or siw on a bond of two veths) --- a bridge --- server (the same)
#
# Each end is named by its bond, and its RDMA device is that name after "rxe_", on either driver.

# rxe works only in the first network namespace, so both addresses are local. These rules send
# packets between them over the bridge all the same.
route_locally_last() {
	ip rule add priority 300 lookup local && ip rule del priority 0 &&
		sysctl -qw net.ipv4.conf.all.{accept_local=1,arp_ignore=1} net.ipv6.conf.default.disable_ipv6=1
}

address_of() {
	if [[ $1 == "$client" ]]; then echo "$CLIENT"; else echo "$ADDRESS"; fi
}

# add_address END: a route goes with its source address, so this adds the route too.
add_address() {
	local own=$CLIENT other=$ADDRESS

	[[ $1 == "$client" ]] || own=$ADDRESS other=$CLIENT
	ip -batch - <<-END
		address replace $own/24 dev $1
		route replace $other dev $1 src $own table 100
	END
}

add_device() {
	[[ -e /sys/class/infiniband/rxe_$1 ]] || rdma link add "rxe_$1" type "$PROVIDER" netdev "$1"
}

# The command finds a device in a dump of them all, which can skip one while another is removed.
remove_device() {
	local errors

	until errors=$(rdma link del "rxe_$1" 2>&1); do
		[[ $errors == *'Wrong device name'* && -e /sys/class/infiniband/rxe_$1 ]] || return
	done
}

# The index changes if the entry is replaced while a QP holds it, as at a failover.
gid_index() {
	local files

	files=$(grep -ls 0000:ffff: /sys/class/infiniband/"rxe_$1"/ports/1/gids/[0-7])
	[[ -n $files ]] && echo "${files##*/}"
}

# An iWARP device has no GID for an address, and so none to wait for.
has_gid() {
	[[ $PROVIDER == siw ]] || gid_index "$1" >/dev/null
}

# make_network NUMBER: sets $client and $target to its ends, and $CLIENT and $ADDRESS to their addresses.
make_network() {
	local end port

	client=c$1 target=s$1 CLIENT=10.0.$1.1 ADDRESS=10.0.$1.2
	{
		echo "link add br$1 up type bridge"
		for end in "$client" "$target"; do
			echo "link add $end type bond mode active-backup fail_over_mac active miimon 100"
			for port in "$end"{a,b}; do
				echo "link add ${port}p up master br$1 type veth peer name $port"
				echo "link set $port master $end"
			done
			echo "link set $end up"
			echo "rule add priority 100 iif $end lookup local"
		done
		echo "rule add priority 200 to 10.0.$1.0/24 lookup 100"
		# Else an end that has lost its route would connect from the other's address, over loopback.
		echo "rule add priority 250 to 10.0.$1.0/24 unreachable"
	} | ip -batch - || return
	for end in "$client" "$target"; do
		add_address "$end" && add_device "$end" && wait_for has_gid "$end" || return
	done
}

# One ordered workqueue changes all GID tables. So they are up to date once a later address has its GID.
wait_for_gid_tables() {
	local number=${client#c}

	[[ $PROVIDER != siw ]] || return 0
	ip address add "10.1.0.$number" dev marks && wait_for eval "grep -s 0a01:$(printf %04x "$number") /sys/class/infiniband/rxe_marks/ports/1/gids/{?,1?} | grep ." &&
		ip address del "10.1.0.$number/32" dev marks
}

# Each disturbance is NAME_begin and NAME_end, which both take the end that it is on. Its name in the
# plan may have -peer, for the server's end, and a number of seconds.

fail_over() {
	local next=$1a

	[[ $(<"/sys/class/net/$1/bonding/active_slave") != "$next" ]] || next=$1b
	ip link set "$1" type bond active_slave "$next" || return
	# The other end ignores the bond's gratuitous ARP, which comes from an address of its own host.
	wait_for_gid_tables && ip neighbour flush dev "$client" && ip neighbour flush dev "$target"
}

failover_begin() {
	fail_over "$1"
}

failover_end() {
	fail_over "$1" && sleep 3 && fail_over "$1"
}

# impair END NETEM-OPTION...: acts on the bridge's side of what goes to that end, so that the sender
# is told nothing, as on a real wire.
impair() {
	printf 'qdisc replace dev %s root netem %s\n' "$1ap" "${*:2}" "$1bp" "${*:2}" | tc -batch -
}

loss_begin() {
	impair "$client" loss 100% && impair "$target" loss 100%
}

# Deleting the qdisc would drop the packets that it has.
loss_end() {
	impair "$client" delay 0 loss 0% && impair "$target" delay 0 loss 0%
}

delay_begin() {
	impair "$client" delay 200ms && impair "$target" delay 200ms
}

delay_end() {
	loss_end
}

address_begin() {
	ip address del "$(address_of "$1")/24" dev "$1"
}

address_end() {
	add_address "$1"
}

link_begin() {
	ip link set "$1" down
}

link_end() {
	ip link set "$1" up && add_address "$1"
}

# A server that is a process is stopped. One in the kernel has its answers throttled.
slow_begin() {
	impair "$client" rate 64kbit && signal_server STOP
}

slow_end() {
	impair "$client" rate 0bit && signal_server CONT
}

# rxe waits for the processes that have it open, so a removal may end only when the workload does.
removal_begin() {
	remove_device "$1" &
	[[ ! -v connects_anew[$workload] ]] || PATIENCE=$ATTEMPT wait_for test ! -e "/sys/class/infiniband/rxe_$1"
}

removal_end() {
	wait_for test ! -e "/sys/class/infiniband/rxe_$1" && add_device "$1" && wait_for has_gid "$1"
}
