/* SPDX-License-Identifier: GPL-2.0 */
/* Loading and attaching one module's BPF programs. */
#ifndef RDMALIFE_ATTACH_PROGRAMS_H
#define RDMALIFE_ATTACH_PROGRAMS_H

#include "attach/plans.h"

struct programs {
	const struct engine *engine;
	enum probed_module module;
	bool built_in;
	bool spare; /* each probe gets a second program; bpf/turns.h says why */
	struct bpf_link *links[4 * NR_SITES];
	int fds[2 * NR_SITES], gate_fd; /* the last is 0 if no program answers gates */
	size_t nr_links, nr_fds;
	/*
	 * For each site: why it has no probe, or that this kernel lacks it and nothing is missed.
	 */
	char *problems[NR_PROBES];
	bool absent[NR_PROBES];
};

/* Attaches all that it can, and notes a problem for the rest. */
void programs_attach(struct programs *programs);
void programs_detach(struct programs *programs);
/* How many calls the kernel did not run a probe's first program for. */
__u64 programs_skipped(const struct programs *programs);

#endif
