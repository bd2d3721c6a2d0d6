#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rdma_cm was built with two probed functions inlined.
. "$(dirname "$0")/lib.sh"

need
need_fault inlined
need_rxe
need_stranger

check "the run is incomplete, and says why" exits 3 'cannot probe _destroy_id and 1 more in rdma_cm: .*inlined' \
	rdmalife trace --leaks --json -- sh -c 'echo resolve-and-drop >/proc/stranger'
check "the other probes work" query '(.[0].probes | map(select(.state == "missing").function)) ==
	["_destroy_id", "cma_cm_event_handler"] and (summary | .losses.probes == 2 and (.complete | not))' "$work/out"
check "an id whose free could not be seen is no leak" query 'summary.live.cm_id == 1 and findings == []' "$work/out"
check "doctor gives 3" exits 3 '' rdmalife doctor
check "and names the probe" grep -E '^missing +rdma_cm +cma_cm_event_handler' "$work/out"
finish
