#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rdma_cm was built with a probed function inlined.
. "$(dirname "$0")/lib.sh"

need
need_fault inlined
need_rxe

check "the run is incomplete, and says why" \
	exits 3 'cannot probe cma_cm_event_handler in rdma_cm: .*inlined' rdmalife trace --json -- true
check "the other probes work" query '(.[0].probes | map(select(.state == "missing").function)) ==
	["cma_cm_event_handler"] and (summary | .losses.probes == 1 and (.complete | not))' "$work/out"
check "doctor gives 3" exits 3 '' rdmalife doctor
check "and names the probe" grep -E '^missing +rdma_cm +cma_cm_event_handler' "$work/out"
finish
