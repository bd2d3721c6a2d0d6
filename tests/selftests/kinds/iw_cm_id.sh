# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A module's own id of the iWARP CM, on siw.
case $step in
control) control ;;
stale) stranger keep iw_cm_id && stale use-after-free iw_cm_init_qp_attr ;;
stuck) stranger keep iw_cm_id && stuck iw_destroy_cm_id ;;
leak) must stranger keep iw_cm_id ;;
leaked) leaked ;;
listed)
	rping -s -a 203.0.113.1 -p 7101 &
	at_exit kill $!
	check "iw_cm_id: ls finds it under its rdma_cm id" wait_for eval "rdmalife ls --json --kind iw_cm_id |
		query 'any(.parent_kind == \"cm_id\" and .state == \"LISTEN\" and .owner.comm == \"rping\")' -"
	;;
esac
