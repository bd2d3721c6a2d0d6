# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A module's SMC socket. It hangs because its lock is held.
case $step in
control) control ;;
stale) stranger keep smc_sock && stale use-after-free smc_unhash_sk ;;
stuck) stranger keep smc_sock && stuck smc_release ;;
leak) must stranger keep smc_sock ;;
leaked) leaked '.object.state == "new" and (.stacks.alloc | through("keep_object"))' ;;
listed) listed '.state == "new"' ;;
esac
