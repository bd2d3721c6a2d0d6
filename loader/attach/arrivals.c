// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "attach/arrivals.h"
#include "attach/uevents.h"
#include "util/modules.h"

/* What counts as a use of each module. */
static const struct use_of {
	const char *module;
	bool by_device; /* it acts by itself when a device comes or goes */
	bool by_reference; /* its callers take a reference: a module, an open file or a socket */
	const char *companion; /* links to it, but makes no object unless it is used itself */
} uses[NR_PROBED_MODULES] = {
	[MODULE_ib_core] = { "ib_core", true, false, NULL },
	[MODULE_rdma_cm] = { "rdma_cm", false, true, "rdma_ucm" },
	[MODULE_rdma_ucm] = { "rdma_ucm", false, true, NULL },
	[MODULE_smc] = { "smc", true, true, "smc_diag" },
};

void arrivals_listen(struct arrivals *arrivals)
{
	struct uevent event;

	while (uevents_next(arrivals->uevents, &event)) {
		bool device = uevent_is(&event, "add", "infiniband") ||
			      uevent_is(&event, "remove", "infiniband");

		for (int i = 0; i < NR_PROBED_MODULES; i++) {
			arrivals->met_device[i] |=
				event.overrun || (device && arrivals->announced[i]);
			arrivals->announced[i] |= uevent_is(&event, "add", "module") &&
						  !strcmp(event.name, uses[i].module);
		}
	}
}

bool arrivals_settle(struct arrivals *arrivals, struct shared *shared, enum probed_module module,
		     bool attached)
{
	const struct use_of *use = &uses[module];
	struct arrival *arrival = &shared->arrivals[module];
	__u32 loads = __atomic_load_n(&arrival->loads, __ATOMIC_SEQ_CST), references;
	/* If the load itself was missed, nothing was counted. */
	bool came = loads != arrival->probed, used = attached && !came;

	__atomic_store_n(&arrival->probed, loads, __ATOMIC_SEQ_CST);
	references = __atomic_exchange_n(&arrival->references, 0, __ATOMIC_SEQ_CST);
	if (came) {
		arrivals_listen(arrivals);
		used = (use->by_device && arrivals->met_device[module]) ||
		       (use->by_reference &&
			references >
				(use->companion && module_held_by(use->module, use->companion)));
	}
	if (came || attached)
		arrivals->announced[module] = false;
	if (!arrivals->announced[module])
		arrivals->met_device[module] = false;
	return used;
}
