# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A module's protection domain.
case $step in
control) control ;;
stale) stranger keep pd && stale use-after-free ib_alloc_mr ;;
stuck) stranger keep pd && stuck ib_dealloc_pd_user ;;
leak) must stranger keep pd ;;
leaked) leaked ;;
listed) listed '.owner.module == "stranger" and .device == "rxe0" and .parent == null' ;;
esac
