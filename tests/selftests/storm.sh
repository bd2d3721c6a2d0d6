#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# 32 threads make legal librdmacm calls, and destroy their ids at random moments. The arguments are
# options for the tracer. STORM_SECONDS and STORM_SEED say how long and which.
. "$(dirname "$0")/lib.sh"

has_no_id() {
	rdmalife ls >"$work/left" && ! grep -E '^(cm_id|ucma_ctx) ' "$work/left"
}

need cm_storm
need_throwaway
need_rxe
need_patched rdma_cm
is_patched ib_core || skip_all "needs the patched ib_core"
trace_start --stuck-after 120 "$@"

check "the storm ends well" eval "cm_storm $ADDRESS 7200 ${STORM_SECONDS:-20} ${STORM_SEED:-1} >$work/storm"
PATIENCE=60 check "the kernel is left with no id" wait_for has_no_id
trace_stop
comment "$work/storm"
echo "# losses: $(query 'summary.losses | with_entries(select(.value > 0)) | tojson' | jq -r .)"
check "some ids got as far as a connection" grep -E ' [1-9][0-9]* connected' "$work/storm"
expect "no finding" 'findings == [] and summary.created.cm_id > 0'
expect "nothing was refused, delayed or contained" 'summary.actions | all(.[]; . == 0)'
check "the tracer's records end with no id" query 'summary.live | .cm_id == 0 and .ucma_ctx == 0' ||
	query 'summary.live | tojson' | comment
expect_quiet_kernel
finish
