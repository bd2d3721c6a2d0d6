// SPDX-License-Identifier: GPL-2.0
#include "attach/plans.h"

#include "cma.skel.h"
#include "device.skel.h"
#include "netdev.skel.h"
#include "smc.skel.h"
#include "ucma.skel.h"

#define AS_ROW(function, kind, role, ...) \
	{ #function,                      \
	  KIND_##kind,                    \
	  ROLE_##role,                    \
	  { "exit_" #function "_" #kind, "enter_" #function "_" #kind } },
#define ROWS(probes) ((const struct row[]){ probes(AS_ROW){} })

const struct plan plans[NR_UNITS] = {
	{ "vmlinux", netdev_bpf__elf_bytes, ROWS(NETDEV_PROBES), false, 0 },
	{ "ib_core", device_bpf__elf_bytes, ROWS(DEVICE_PROBES), false, 0 },
	{ "rdma_cm", cma_bpf__elf_bytes, ROWS(CMA_PROBES), false, 1 << KIND_CM_ID },
	{ "rdma_ucm", ucma_bpf__elf_bytes, ROWS(UCMA_PROBES), false, 1 << KIND_UCMA_CTX },
	{ "smc", smc_bpf__elf_bytes, ROWS(SMC_PROBES), true, 1 << KIND_SMC_IB_DEVICE },
};
