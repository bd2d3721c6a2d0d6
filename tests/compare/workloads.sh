# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# What runs over a network. Each workload has NAME_open, NAME_io and NAME_close, and NAME_during if it
# does something else than NAME_io while it is disturbed. They return $CORRUPT for wrong data.
#
# Each call runs in a process of its own, which may hang, so all state is in the directory $own.

WORKLOADS=(rping write_bw ucmatose smc smc_idle nvme nfs iser srp rds)
CORRUPT=3

declare -A modules_for=([smc]=smc [smc_idle]=smc [rds]=rds_rdma [nvme]='nvmet-rdma nvme-rdma'
	[nfs]='nfsd nfsv4 rpcrdma' [iser]='ib_isert ib_iser sd_mod' [srp]='ib_srpt ib_srp sd_mod')

declare -A connects_anew=([write_bw]=1 [ucmatose]=1)

# spawn NAME COMMAND...
spawn() {
	"${@:2}" <&0 &
	echo $! >"$own/$1.pid"
}

signal_server() {
	[[ ! -e $own/server.pid ]] || kill "-$1" "$(<"$own/server.pid")" || true
}

# A process whose first thread has ended can still have another stuck in the kernel.
is_gone() {
	has_ended "$1" && [[ $(echo /proc/"$1"/task/*) != *' '* ]]
}

stop_processes() {
	local file pids=() pid

	for file in "$own"/*.pid; do
		[[ ! -e $file ]] || pids+=("$(<"$file")")
	done
	rm -f "$own"/*.pid
	((${#pids[@]} == 0)) || kill -KILL "${pids[@]}"
	for pid in "${pids[@]}"; do
		wait_for is_gone "$pid"
	done
}

# disk_io FILE [FIRST-BLOCK]
disk_io() {
	head -c 32K /dev/urandom >"$own/sent" &&
		dd if="$own/sent" of="$1" bs=32K seek="${2:-0}" oflag=direct conv=notrunc,nocreat status=none &&
		dd if="$1" of="$own/received" bs=32K skip="${2:-0}" count=1 iflag=direct status=none || return 1
	cmp "$own/sent" "$own/received" || return "$CORRUPT"
}

# The client prints each ping, and so stops when the pipe is full.
rping_open() {
	rm -f "$own/pings" && mkfifo "$own/pings" || return
	spawn server rping -s -a "$ADDRESS" -p 7301 -S 16384
	wait_for listening 7301 || return
	spawn reader env sleep infinity <>"$own/pings"
	spawn client rping -c -a "$ADDRESS" -p 7301 -S 16384 -v -V >"$own/pings" 2>"$own/errors"
}

rping_io() {
	! has_ended "$(<"$own/client.pid")" && (($(head -c 160K "$own/pings" | wc -c) == 160 * 1024)) && return
	! grep mismatch "$own/errors" || return "$CORRUPT"
	return 1
}

rping_close() {
	stop_processes
}

# It does without rdma_cm.
write_bw_open() {
	:
}

write_bw_io() {
	local command=(nice ib_write_bw -F -p 7302 -s 4096 -n 20)

	stop_processes
	spawn server "${command[@]}" -d "rxe_$target" -x "$(gid_index "$target" || echo 1)"
	wait_for eval "has_ended $! || ss -Hlnt sport 7302 | grep ." || return
	spawn client "${command[@]}" -d "rxe_$client" -x "$(gid_index "$client" || echo 1)" "$ADDRESS"
	wait $!
}

write_bw_close() {
	stop_processes
}

ucmatose_open() {
	:
}

ucmatose_io() {
	stop_processes
	spawn server nice ucmatose -b "$ADDRESS" -p 7303
	wait_for eval "has_ended $! || listening 7303" || return
	spawn client nice ucmatose -s "$ADDRESS" -p 7303
	wait $!
}

ucmatose_close() {
	stop_processes
}

has_answered() {
	local lines

	mapfile -t lines <"$own/$1.out"
	((${#lines[@]} >= $2)) || [[ ! -e /proc/$(<"$own/$1.pid")/exe ]]
}

# answer NAME COUNT: waits for that many lines from the process, and gives the last as a status.
answer() {
	wait_for has_answered "$@"
	case $(sed -n "$2p" "$own/$1.out") in
	ok) return 0 ;;
	corrupt) return "$CORRUPT" ;;
	*) return 1 ;;
	esac
}

# socket_open smc|rds: smc_exchange says why the client is real-time.
socket_open() {
	rm -f "$own"/{commands,sent} && mkfifo "$own/commands" || return
	spawn server socket_peers "$1" "$ADDRESS" 7304 >"$own/server.out"
	answer server 1 || return
	spawn client chrt -f 1 socket_peers "$1" "$ADDRESS" 7304 "$CLIENT" <>"$own/commands" >"$own/client.out"
	answer client 1
}

tell_client() {
	echo "$1" | tee -a "$own/sent" 1<>"$own/commands" && answer client $(($(wc -l <"$own/sent") + 1))
}

# smc looks a bond up by its first port. An entry that is there already is refused.
smc_open() {
	smc_peers ueid
	smc_peers pair "${client}a" "rxe_$client" "$client"
	smc_peers pair "${target}a" "rxe_$target" "$target"
	socket_open smc
}

smc_io() {
	tell_client exchange
}

smc_close() {
	stop_processes
}

# If the server still has a link group that the client has given up, one connection falls back to TCP.
smc_again() {
	use_again || use_again
}

smc_idle_again() {
	smc_again
}

# One connection is closed during the disturbance, and the other on that link stays idle.
smc_idle_open() {
	smc_open
}

smc_idle_during() {
	tell_client close
}

smc_idle_io() {
	smc_io
}

smc_idle_close() {
	stop_processes
}

rds_open() {
	socket_open rds
}

rds_io() {
	tell_client exchange
}

rds_close() {
	stop_processes
}

nvme_open() {
	[[ -d $TARGET/ports/1 ]] || nvme_serve || return
	nvme connect -t rdma -a "$ADDRESS" -s 4420 -n "$NQN" -q "$NQN-host" -I "$HOST_ID" -Q 16 -k 10 -c 2 && wait_for nvme_disk
}

nvme_io() {
	disk_io "$(nvme_disk)"
}

nvme_close() {
	nvme disconnect -n "$NQN" && nvme_unserve
}

nfs_open() {
	nfs_serve && : >/run/export/file && nfs_attach /run/import
}

nfs_io() {
	disk_io /run/import/file
}

nfs_close() {
	nfs_unmount
}

# disk_behind DRIVER: the disk of that SCSI driver's host.
disk_behind() {
	local host

	host=$(grep -lx "$1" /sys/class/scsi_host/*/proc_name | tail -n 1 | cut -d/ -f5) && [[ -n $host ]] &&
		echo "/dev/$(basename /sys/class/scsi_device/"${host#host}":*/device/block/*)" | grep -x '/dev/sd.'
}

# ib_isert loses its listener when its bond fails over, so the session never comes back. It is then
# chance whether the I/O fails at once, or only when the initiator gives up.
iser_open() {
	local ISER_PATIENCE=120

	[[ $disturbance$at_peer != failover-peer ]] || ISER_PATIENCE=10
	iser_load && iser_serve && iscsiadm -m node -l && wait_for disk_behind iscsi_iser
}

iser_io() {
	disk_io "$(disk_behind iscsi_iser)"
}

iser_close() {
	iscsiadm -m node -u && iser_unserve
}

srp_open() {
	srp_load && SRP_TARGET=rxe_$target srp_serve && SRP_HOST=rxe_$client srp_connect && wait_for disk_behind ib_srp
}

# It shares the target's disk with iSER.
srp_io() {
	disk_io "$(disk_behind ib_srp)" 1
}

srp_close() {
	srp_disconnect
	wait_for not grep -x ib_srp /sys/class/scsi_host/*/proc_name && srp_unserve
}
