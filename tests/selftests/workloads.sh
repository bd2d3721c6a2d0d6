# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# Healthy workloads. Each has its own port, so that they can run side by side. Both ends are at
# $ADDRESS, unless $CLIENT is set.

WORKLOADS=(rping ucmatose cmtime write_bw nvme wildcard rejected killed blocked churn links namespaces smc)
CHURN=${CHURN:-20000}
TARGET=/sys/kernel/config/nvmet
NQN=nqn.2014-08.org.example:rdmalife
HOST_ID=00000000-0000-4000-8000-000000000001

need_workloads() {
	need rping ucmatose cmtime ib_write_bw before_connect nvme cm_churn cm_peers smc_peers
	need_stranger
	need_rxe
	need_module nvmet-rdma nvme-rdma veth
}

listening() {
	rdma resource show cm_id state LISTEN | grep -q ":$1 "
}

# serve PORT COMMAND...: starts a server, and sets $server once it listens.
serve() {
	local port=$1

	shift
	"$@" &
	server=$!
	wait_for listening "$port"
}

# client COMMAND...: runs it, and waits for the server to end well too.
client() {
	"$@" && wait "$server" && return
	kill -KILL "$server"
	return 1
}

# Starts mad_segments on rxe0's port, in the background.
start_mad_segments() {
	local file

	modprobe ib_umad && file=$(grep -lx rxe0 /sys/class/infiniband_mad/umad*/ibdev | cut -d/ -f5) || return
	mad_segments "/dev/infiniband/$file" "$ADDRESS" &
}

work_rping() {
	serve 7101 rping -s -a "$ADDRESS" -p 7101 -C 20 -V &&
		client rping -c -a "$ADDRESS" -p 7101 -C 20 -V
}

work_ucmatose() {
	serve 7102 ucmatose -b "$ADDRESS" -p 7102 -c 4 && client ucmatose -s "$ADDRESS" -p 7102 -c 4
}

# Its server never ends by itself.
work_cmtime() {
	local status=0

	serve 7103 cmtime -b "$ADDRESS" -p 7103 -c "${1:-20}" || return
	cmtime -s "$ADDRESS" -p 7103 -c "${1:-20}" -t 60000 || status=$?
	kill "$server"
	wait "$server"
	return "$status"
}

# perftest connects twice, and crashes if the server is not listening again by then.
work_write_bw() {
	local command=(stdbuf -oL ib_write_bw -R -F -d rxe0 -p 7104 -s 4096 -n 200 "$@")

	serve 7104 "${command[@]}" && client env LD_PRELOAD="$(command -v before_connect)" \
		BEFORE_CONNECT="timeout 60 sh -c '$(declare -f listening); until listening 7104; do sleep 0.1; done'" "${command[@]}" "$ADDRESS"
}

nvme_disk() {
	local subsystem

	subsystem=$(grep -lx $NQN /sys/block/nvme*/device/subsysnqn | grep -v 'nvme[0-9]*c') &&
		echo "/dev/$(cut -d/ -f4 <<<"$subsystem")"
}

nvme_serve() {
	local port=$TARGET/ports/1 subsystem=$TARGET/subsystems/$NQN

	mountpoint -q /sys/kernel/config || mount -t configfs configfs /sys/kernel/config
	head -c 1M /dev/urandom >/dev/shm/disk
	mkdir -p "$subsystem/namespaces/1" "$port" &&
		echo 1 >"$subsystem/attr_allow_any_host" &&
		echo -n /dev/shm/disk >"$subsystem/namespaces/1/device_path" &&
		echo 1 >"$subsystem/namespaces/1/buffered_io" &&
		echo 1 >"$subsystem/namespaces/1/enable" &&
		echo rdma >"$port/addr_trtype" && echo ipv4 >"$port/addr_adrfam" &&
		echo "$ADDRESS" >"$port/addr_traddr" && echo 4420 >"$port/addr_trsvcid" &&
		ln -s "$subsystem" "$port/subsystems/$NQN"
}

nvme_connect() {
	nvme_serve && nvme connect -t rdma -a "$ADDRESS" -s 4420 -n $NQN -q $NQN-host -I $HOST_ID -Q 16 -k 600 && wait_for nvme_disk
}

nvme_read() {
	dd if="$(nvme_disk)" bs=64k iflag=direct status=none | cmp - /dev/shm/disk
}

nvme_unserve() {
	rm "$TARGET/ports/1/subsystems/$NQN" && rmdir $TARGET/ports/1 "$TARGET/subsystems/$NQN"{/namespaces/1,}
}

nvme_disconnect() {
	nvme disconnect -n $NQN && nvme_unserve
}

work_nvme() {
	nvme_connect && nvme_read && nvme_disconnect
}

nfs_listen() {
	mountpoint -q /proc/fs/nfsd || mount -t nfsd nfsd /proc/fs/nfsd || return
	echo '-3' >/proc/fs/nfsd/versions && echo 10 >/proc/fs/nfsd/nfsv4gracetime &&
		echo 'rdma 20049' >/proc/fs/nfsd/portlist
}

# Fills nfsd's export caches by hand, as rpc.mountd would.
nfs_export() {
	local caches=/proc/net/rpc forever=2147483647

	echo "nfsd ${CLIENT:-$ADDRESS} $forever test" >$caches/auth.unix.ip/channel &&
		echo "test /run/export $forever $((0x2402)) 65534 65534 0" >$caches/nfsd.export/channel &&
		printf '%s\n' "test 1 \\x00000000 $forever /run/export" >$caches/nfsd.fh/channel
}

nfs_serve() {
	mkdir -p /run/export /run/import && mount -t tmpfs none /run/export &&
		nfs_listen && echo 2 >/proc/fs/nfsd/threads && nfs_export
}

# nfs_attach DIRECTORY [,OPTIONS]
nfs_attach() {
	mount -i -t nfs4 -o "vers=${NFS_VERSION:-4.2},proto=rdma,port=20049,addr=$ADDRESS,clientaddr=${CLIENT:-$ADDRESS}${2-}" "$ADDRESS:/" "$1"
}

nfs_mount() {
	modprobe -a nfsd nfsv4 rpcrdma && nfs_serve && head -c 256K /dev/urandom >/run/export/file &&
		nfs_attach /run/import && cmp /run/import/file /run/export/file
}

nfs_unmount() {
	umount -i /run/import && echo 0 >/proc/fs/nfsd/threads
}

# With a later version, a stock server leaks each connection's backchannel.
work_nfs() {
	NFS_VERSION=4.0 nfs_mount && nfs_unmount
}

work_wildcard() {
	cm_peers wildcard "$ADDRESS" 7105 10
}

work_rejected() {
	cm_peers reject "$ADDRESS" 7106 10
}

connected() {
	rdma resource show cm_id state CONNECT | grep -q ":$1 "
}

# On iWARP the id stays connected until the server destroys it, and rping may never get that far.
server_was_told() {
	! connected 7107 || grep -q 'DISCONNECT EVENT' "$work/killed"
}

work_killed() {
	local victim round

	for round in 1 2; do
		serve 7107 rping -s -a "$ADDRESS" -p 7107 2>"$work/killed" || return
		rping -c -a "$ADDRESS" -p 7107 &
		victim=$!
		wait_for connected 7107 || return
		kill -KILL "$victim"
		wait "$victim"
		# Once the server is told of it, and once it dies too.
		((round == 2)) || wait_for server_was_told || return
		kill -KILL "$server"
		wait "$server"
	done
	return 0
}

work_blocked() {
	stranger block-callers 64 && stranger block-destroyers 64
}

work_churn() {
	cm_churn "$ADDRESS" "${1:-$CHURN}"
}

work_links() {
	local round

	for round in 1 2 3; do
		add_link rxe1 dummy1 203.0.113.1 || return
		# The last one goes with its netdev.
		((round == 3)) || rdma link del rxe1 || return
		ip link del dummy1 && wait_for test ! -e /sys/class/infiniband/rxe1 || return
	done
}

# rxe's netdev has its peer in a namespace, and goes when that does.
work_namespaces() {
	ip netns add passing && ip link add veth0 up type veth peer name veth1 netns passing &&
		rdma link add rxe2 type "${PROVIDER:-rxe}" netdev veth0 && ip netns del passing &&
		wait_for test ! -e /sys/class/infiniband/rxe2 -a ! -e /sys/class/net/veth0
}

SMC_ADDRESS=127.0.0.1
SMC_EVENTS=/sys/kernel/tracing/events/smc

# Prints why SMC-R cannot be run here, if it cannot.
smc_obstacle() {
	if [[ ! -d /sys/module/smc ]] && ! modprobe -qn smc; then
		echo "this kernel has no smc"
	elif [[ ${PROVIDER:-rxe} != rxe ]]; then
		echo "SMC-R needs RoCE"
	elif [[ $(uname -r) == 6.1.* ]] && ! is_patched rdma_rxe; then
		echo "SMC-R over rxe hangs on stock 6.1"
	fi
}

# smc_set_up [NETDEV]
smc_set_up() {
	modprobe smc && rdma link add rxe_smc type rxe netdev "${1:-lo}" &&
		smc_peers set-up "${1:-lo}" rxe_smc || return
	mountpoint -q /sys/kernel/tracing || mount -t tracefs tracefs /sys/kernel/tracing
	echo 1 >$SMC_EVENTS/smc_switch_to_fallback/enable && echo 1 >$SMC_EVENTS/smc_tx_sendmsg/enable
}

# Without the tracepoints, a silent fallback to TCP would pass.
#
# A client drops the server's CONFIRM LINK if that arrives before smc_connect_rdma() has started the
# flow that waits for it; the link then times out. The server's work runs on the client's CPU, so a
# real-time client that stays there always gets that far first.
smc_exchange() {
	: >/sys/kernel/tracing/trace
	taskset -c 0 chrt -f 1 smc_peers exchange $SMC_ADDRESS 7108 ||
		{ echo "smc_peers ended with status $?" && return 1; }
	! grep smc_switch_to_fallback /sys/kernel/tracing/trace || return
	grep -q smc_tx_sendmsg /sys/kernel/tracing/trace || { echo "SMC sent nothing" && return 1; }
}

smc_tear_down() {
	rdma link del rxe_smc && smc_peers tear-down
}

work_smc() {
	smc_set_up && smc_exchange && smc_tear_down
}

# The ids that rdmalife has on devices are those that the kernel lists, and there are some.
ids_agree() {
	rdma -j resource show cm_id | jq -c 'flatten | map([.ifname, .["cm-idn"], .state, .ps, .["src-addr"], .["dst-addr"],
		(.pid // (.comm | gsub("[][]"; "")))]) | sort | .[]' >"$work/theirs" &&
		rdmalife ls --json --kind cm_id | jq -sc 'map(select(.device) | [.device, .number, .state, .port_space,
			.source, .destination, (.owner.pid // .owner.module)]) | sort | .[]' >"$work/ours" &&
		[[ -s $work/theirs ]] && diff "$work/theirs" "$work/ours"
}

# add_failing_bond ADDRESS: bond0, whose MAC address is that of its active port, "first" or "second".
add_failing_bond() {
	modprobe bonding max_bonds=0 && ip -batch - <<-END
		link add bond0 up type bond mode active-backup fail_over_mac active
		link add first master bond0 type dummy
		link add second master bond0 type dummy
		address add $1/24 dev bond0
	END
}

fail_bond_over() {
	ip link set bond0 type bond active_slave "$1"
}
