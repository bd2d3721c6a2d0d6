// SPDX-License-Identifier: GPL-2.0
#include "attach/plans.h"
#include "probes.skel.h"

#define AS_ROW(module, function, kind, role, ...) \
	{ #function,                              \
	  MODULE_##module,                        \
	  KIND_##kind,                            \
	  ROLE_##role,                            \
	  { "exit_" #function, "enter_" #function } },
#define IS_KPROBE_FENTRY false
#define IS_KPROBE_KPROBE true
#define AS_PLAN(module, attachment, use, companion, ...) \
	{ #module, probes_##module##_bpf__elf_bytes, IS_KPROBE_##attachment, use, companion },

const struct row rows[NR_PROBES] = { ALL_PROBES(AS_ROW) };
const struct plan plans[NR_PROBED_MODULES] = { PROBED_MODULES(AS_PLAN) };

__u64 kinds_answered_in(enum probed_module module, unsigned int traits)
{
	__u64 found = 0;

	for (int kind = 0; module != MODULE_vmlinux && kind < NR_KINDS; kind++)
		if (GATE_MODULE(traits_of(kind)) == module && (traits_of(kind) & traits) == traits)
			found |= 1ULL << kind;
	return found;
}
