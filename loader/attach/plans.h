/* SPDX-License-Identifier: GPL-2.0 */
/* Which BPF object has the probes of each module, and what those are. */
#ifndef RDMALIFE_ATTACH_PLANS_H
#define RDMALIFE_ATTACH_PLANS_H

#include "attach/engine.h"

/* The kernel proper, and then the modules in the order of enum probed_module. */
#define NR_UNITS (1 + NR_PROBED_MODULES)

struct row {
	const char *function;
	enum kind kind;
	enum role role;
	/* In the order of attaching: no entry may be seen whose exit cannot be. */
	const char *programs[2];
};

struct plan {
	const char *module;
	elf_bytes_fn elf;
	const struct row *rows; /* the last has no function */
	bool by_kprobe;
	__u32 gated; /* the kinds whose GATED rows are in this module */
};

extern const struct plan plans[NR_UNITS];

#endif
