#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The modules have the fixes and no gates, and the stock smc_diag has another layout of smc's types.
. "$(dirname "$0")/lib.sh"

need cm_offend
need_fault patched-ungated
need_stranger
need_rxe
need_module smc smc_diag
trace_start --enforce
expect "every probe attaches beside smc_diag" '.[0].probes | all(.state == "attached")'
expect "no gate is assumed, so it contains" '.[0].enforcement | .gated == [] and .level == "contain"'
check "an offender loses rdma_cm" eval "cm_offend 'stale-call 1' | grep 'not permitted'"
trace_stop
expect "and is reported" 'findings | length == 1 and .[0].action == "contained"'
wait "$tracer"

must rmmod stranger smc_diag
check "restore refuses if the stock files are patched ones, as in this guest" \
	exits 2 'nothing was changed: .* should be the stock module' rdmalife modules restore
finish
