# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A module's memory region. The only call on it that has a probe is its destruction.
case $step in
control) control ;;
stale) stranger keep mr && stale double-destroy ib_dereg_mr_user ;;
stuck) stranger keep mr && stuck ib_dereg_mr_user ;;
leak) must stranger keep mr ;;
leaked) leaked ;;
listed) listed '.owner.module == "stranger" and .parent_kind == "pd"' ;;
esac
