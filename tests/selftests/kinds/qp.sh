# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Draining a QP is timed as a teardown. rules.sh has the QP's other rules.
case $step in
control) control '' ;;
stuck) stranger keep qp && stuck ib_drain_qp ;;
esac
