# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A module's own id of the InfiniBand CM. It hangs as a listener whose handler does not return.
case $step in
control) control ;;
stale) stranger keep ib_cm_id && stale use-after-free ib_cm_init_qp_attr ;;
stuck) stranger keep ib_cm_id && stuck cm_destroy_id ;;
leak) must stranger keep ib_cm_id ;;
leaked) leaked ;;
listed) listed '.owner.module == "stranger" and .state == "IDLE" and .device == "rxe0"' ;;
esac
