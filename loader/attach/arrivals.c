// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "attach/arrivals.h"
#include "attach/plans.h"
#include "attach/uevents.h"
#include "util/modules.h"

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
						  !strcmp(event.name, plans[i].module);
		}
	}
}

bool arrivals_settle(struct arrivals *arrivals, struct shared *shared, enum probed_module module,
		     bool attached)
{
	const struct plan *plan = &plans[module];
	struct arrival *arrival = &shared->arrivals[module];
	__u32 loads = __atomic_load_n(&arrival->loads, __ATOMIC_SEQ_CST), references;
	/* If the load itself was missed, nothing was counted. */
	bool came = loads != arrival->probed, used = attached && !came;

	__atomic_store_n(&arrival->probed, loads, __ATOMIC_SEQ_CST);
	references = __atomic_exchange_n(&arrival->references, 0, __ATOMIC_SEQ_CST);
	if (came) {
		arrivals_listen(arrivals);
		used = (plan->use & USED_BY_DEVICE && arrivals->met_device[module]) ||
		       (plan->use & USED_BY_REFERENCE &&
			references > module_holders(plan->module, plan->companion));
	}
	if (came || attached)
		arrivals->announced[module] = false;
	if (!arrivals->announced[module])
		arrivals->met_device[module] = false;
	return used;
}
