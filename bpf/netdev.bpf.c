// SPDX-License-Identifier: GPL-2.0
/* Probes in the kernel proper: the life of a net_device, and the sentinels. */
#include "probe.h"
#include "netdev.h"
#include "sentinels.h"

static __always_inline bool looks_alive(const struct hit *hit)
{
	return netdev_looks_alive(hit->address);
}

static __always_inline __u64 name_of(const struct hit *hit)
{
	return hit->address + OFFSET(net_device, name);
}

static __always_inline __u64 code_of(const struct hit *hit)
{
	return 0;
}

static __always_inline bool still_referenced(const struct hit *hit)
{
	return false;
}

static __always_inline __u32 netdev_freeing(const struct hit *hit)
{
	__u32 message = MESSAGE_UNWATCH;

	/* free_netdev() then only leaves a note for the unregistration to call it again. */
	if (netdev_state(hit->address) == NETREG_UNREGISTERING)
		return FACT_NOT_NOW;

	/* The counter's memory is about to serve somebody else. */
	for (int i = 0; i < MAX_WATCHES; i++) {
		struct watch *watch = &shared.watches[i];

		if (watch->active && watch->netdev == hit->address) {
			watch->active = false;
			bpf_ringbuf_output(&messages, &message, sizeof(message), 0);
		}
	}
	return 0;
}

NETDEV_PROBES(AS_PROGRAMS)
