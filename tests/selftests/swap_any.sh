#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The default set has just those of our modules that this kernel has. It is swapped in and out.
. "$(dirname "$0")/lib.sh"

patched_are() {
	diff <(echo "$1") <(rdmalife modules status --json | jq -r '[.modules[] | select(.state == "patched").name] | sort | join(" ")')
}

need
need_throwaway
[[ -d $built/kmod/$(uname -r) ]] || skip_all "needs 'make kmod' for this kernel"
own=$(for module in ib_core rdma_cm rdma_rxe rdma_ucm smc; do modinfo -F name $module; done 2>/dev/null | xargs)
need_module rdma_ucm
check "load" rdmalife modules load
check "has swapped $own" patched_are "$own"
check "restore" rdmalife modules restore
check "leaves none" patched_are ''
expect_quiet_kernel
finish
