# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A module's shared receive queue.
case $step in
control) control ;;
stale) stranger keep srq && stale use-after-free ib_query_srq ;;
stuck) stranger keep srq && stuck ib_destroy_srq_user ;;
leak) must stranger keep srq ;;
leaked) leaked ;;
listed) listed '.owner.module == "stranger" and .parent_kind == "pd"' ;;
esac
