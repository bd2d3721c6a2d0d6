// SPDX-License-Identifier: GPL-2.0
#include "model/names.h"
#include "lifetime.h"
#include "probes.h"
#include "util/diag.h"
#include "util/text.h"

#define DEFINE_NAMES(function, ...)                                            \
	const char *function(unsigned int number)                              \
	{                                                                      \
		static const char *const names[] = { __VA_ARGS__ };            \
                                                                               \
		return number < ARRAY_SIZE(names) ? names[number] : "unknown"; \
	}

DEFINE_NAMES(kind_name, KINDS(AS_KIND_NAME))
DEFINE_NAMES(rule_name, RULES(AS_NAME))
DEFINE_NAMES(action_name, ACTIONS(AS_NAME))
DEFINE_NAMES(op_name, OPS(AS_NAME))
DEFINE_NAMES(loss_name, LOSSES(AS_NAME))
DEFINE_NAMES(site_function, ALL_SITES(AS_FUNCTION))
/* enum rdma_cm_event_type, whose values user space depends on. */
DEFINE_NAMES(cm_event_name, "ADDR_RESOLVED", "ADDR_ERROR", "ROUTE_RESOLVED", "ROUTE_ERROR",
	     "CONNECT_REQUEST", "CONNECT_RESPONSE", "CONNECT_ERROR", "UNREACHABLE", "REJECTED",
	     "ESTABLISHED", "DISCONNECTED", "DEVICE_REMOVAL", "MULTICAST_JOIN", "MULTICAST_ERROR",
	     "ADDR_CHANGE", "TIMEWAIT_EXIT")

#define AS_KIND_AND_ROLE(module, function, kind, role, ...) { KIND_##kind, ROLE_##role },

static const unsigned char probes[NR_PROBES][2] = { ALL_PROBES(AS_KIND_AND_ROLE) };

unsigned int site_kind(unsigned int site)
{
	return probes[site][0];
}

unsigned int site_role(unsigned int site)
{
	return probes[site][1];
}

unsigned int number_of(const char *name, const char *(*name_of)(unsigned int), unsigned int count)
{
	unsigned int number = 0;

	while (number < count && !text_is(name, name_of(number)))
		number++;
	return number;
}
