#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each kind of client has one session on rxe0, and another on rxe1. Following the advice of
# `holders rxe1` ends the second, and leaves the first working.
. "$(dirname "$0")/lib.sh"
. "$here/workloads.sh"
. "$here/scsi_targets.sh"

OTHER=203.0.113.1

ask() {
	rdmalife holders --json rxe1 >"$work/holders"
}

# holders_of OWNER FILTER
holders_of() {
	query ".[0].holders | map(select((.owner.module // .owner.comm) == \"$1\")) | $2" "$work/holders" ||
		! jq -c '.holders[] | [.kind, .state, .owner, .advice]' "$work/holders"
}

# follow OWNER: runs each command that is given for it, and there must be one.
follow() {
	local commands

	commands=$(jq -r --arg owner "$1" '[.holders[] | select((.owner.module // .owner.comm) == $owner) |
		.command // empty] | unique[]' "$work/holders")
	echo "$commands"
	[[ -n $commands ]] && bash -ec "$commands"
}

# has_client DEVICE MODULE PORT
has_client() {
	rdma resource show cm_id link "$1/1" | grep "comm \[$2\].* dst-addr [^ ]*:$3"
}

# frees MODULE PORT
frees() {
	has_client rxe1 "$@" && follow "$1" && wait_for not has_client rxe1 "$@" && has_client rxe0 "$@"
}

read_all_disks() {
	local disk

	for disk in /dev/sd?; do
		dd if="$disk" of=/dev/null count=1 iflag=direct || return
	done
}

need rping nvme perl
need_throwaway
need_rxe
need_module configfs nvmet-rdma nvme-rdma nfsd nfsv4 rpcrdma ib_srp ib_iser
[[ -d $built/iscsi ]] || skip_all "needs open-iscsi in build/iscsi"
if [[ -n $(smc_obstacle) ]]; then
	skip "an SMC link group that waits for a socket" "$(smc_obstacle)"
else
	must modprobe smc
	trace_start
	must smc_set_up
	smc_peers stop $SMC_ADDRESS 7108 idle &
	peers=$!
	must wait_for grep -q 'State:.T' /proc/$peers/status
	rdma link del rxe_smc &
	must wait_for stays 5 blocked_in $! smc_smcr_terminate_all
	must eval "rdmalife holders --json rxe_smc >$work/holders"
	check "an SMC link group that waits for a socket names its process" holders_of smc \
		"any(.kind == \"smc_link_group\" and (.advice | contains(\"End the process smc_peers/$peers\")))"
	check "whose end lets the removal go on" eval "kill -KILL $peers && wait_for has_ended $!"
	must smc_peers tear-down
	trace_stop
fi

must mount -t configfs configfs /sys/kernel/config
must add_link rxe1 dummy1 $OTHER

must nfs_mount
must mkdir "/run/it's here" /run/covered
CLIENT=$OTHER must nfs_export
# Under its own name, or the client would find that it is the same server, and share the connection.
ADDRESS=$OTHER must nfs_attach "/run/it's here" ,vers=4.0

must nvme_connect
must mkdir "$TARGET/ports/2"
for setting in trtype=rdma adrfam=ipv4 traddr=$OTHER trsvcid=4420; do
	echo "${setting#*=}" >"$TARGET/ports/2/addr_${setting%=*}"
done
must ln -s "$TARGET/subsystems/$NQN" "$TARGET/ports/2/subsystems/$NQN"
must nvme connect -t rdma -a $OTHER -s 4420 -n "$NQN" -q "$NQN-host" -I "$HOST_ID" -Q 16 -k 600

must srp_load
must srp_serve
SRP_HOST=rxe0 must srp_connect >/dev/null
ADDRESS=$OTHER SRP_TARGET=rxe1 must srp_serve
ADDRESS=$OTHER SRP_HOST=rxe1 must srp_connect >/dev/null

must iser_load >/dev/null
must iser_serve
ADDRESS=$OTHER must iser_serve
must iscsiadm -m node -o new -T $TARGET_NAME -p $OTHER -I iser >/dev/null
must iscsiadm -m node -l >/dev/null

must serve 7101 rping -s -a $ADDRESS -p 7101
bystander=$server
must serve 7102 rping -s -a $OTHER -p 7102

must mount --bind "/run/it's here" /run/covered
must mount -t tmpfs none /run/covered
must ask
check "a mount that another covers gets no command" holders_of rpcrdma \
	"all(.command == null) and any(.advice | test(\"NFS server $OTHER:20049\"))"
must umount -i /run/covered /run/covered

must ask
for module in nvmet_rdma ib_isert ib_srpt; do
	check "$module, which serves others too, gets an address and no command" holders_of $module \
		"all(.command == null) and any(.advice | test(\"$OTHER\"))"
done
check "an NFS mount" frees rpcrdma 20049
check "an NVMe controller" frees nvme_rdma 4420
check "an SRP target" frees ib_srp 5555
check "an iSER session" frees ib_iser 3260
check "a process" eval "follow rping && wait_for has_ended $server && ! has_ended $bystander"
check "the sessions on the other device still work" eval \
	'dd if=/run/import/file of=/dev/null iflag=direct bs=64k && nvme_read && read_all_disks'

# verbs_keep leaves its objects to a child, and ends.
must verbs_keep
must eval "rdmalife holders --json rxe0 >$work/holders"
check "no command names a process that has ended" holders_of verbs_keep \
	"map(.command // empty) | unique == [\"kill $(pidof verbs_keep)\"]"

# Nobody answers at the next address.
must mkdir /run/nowhere
ADDRESS=${OTHER%.*}.2 CLIENT=$OTHER nfs_attach /run/nowhere ,soft,retrans=0 2>/dev/null &
must wait_for eval "rdma resource show cm_id | grep 'state CONNECT .*${OTHER%.*}.2:'"
must ask
check "a mount that is pending gets no command" holders_of rpcrdma 'all(.command == null)'
if grep -qw rpcrdma_remove_one /proc/kallsyms; then
	rdma link del rxe1 &
	remover=$!
	must wait_for stays 5 blocked_in $remover rpcrdma_remove_one
	check "a removal that it blocks is said to end by itself" eval \
		"rdmalife holders | tee /dev/stderr | grep '^To do: Wait: ${OTHER%.*}.2:20049 .* ends by itself within'"
	[[ -z ${SLOW-} ]] || check "and it does" wait $remover
fi
finish
