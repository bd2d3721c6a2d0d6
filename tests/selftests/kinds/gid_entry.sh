# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A module holds the GID of an address that is then removed.
has_gid() {
	grep -qs ffff:c633:6409 /sys/class/infiniband/rxe0/ports/1/gids/[0-9]
}

add_gid() {
	must ip address add 198.51.100.9/24 dev dummy0
	must wait_for has_gid
}

remove_gid() {
	must ip address del 198.51.100.9/24 dev dummy0
	must wait_for not has_gid
}

case $step in
control) add_gid && stranger keep gid_entry && stranger touch gid_entry && remove_gid && must stranger destroy gid_entry ;;
stale) add_gid && stranger keep gid_entry && remove_gid && stale use-after-free rdma_read_gid_l2_fields ;;
stuck) add_gid && stuck del_gid ip address del 198.51.100.9/24 dev dummy0 ;;
leak) add_gid && stranger keep gid_entry && remove_gid ;;
leaked) leaked '.object | .name == "::ffff:198.51.100.9" and .state == "deleted" and .references == 1' ;;
listed) listed '.name == "::ffff:198.51.100.1" and .state == "valid"' ;;
esac
