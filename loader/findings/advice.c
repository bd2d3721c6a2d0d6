// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "findings/advice.h"
#include "util/diag.h"

static const struct rule_advice rules[] = {
	{ "use-after-free", "passed on an object that was already freed",
	  "The caller in the call trace kept a pointer past the free. It needs a reference, or the freeing path must wait for it. Memory may now be corrupt: save this report and reboot." },
	{ "free-while-in-use", "was still using an object when another task freed it",
	  "The freeing path must wait for, or cancel, the work in the call trace. Memory may now be corrupt: save this report and reboot." },
	{ "double-destroy", "began to destroy an id whose destruction had already begun",
	  "Only one path may destroy an id, and a handler that returns non-zero is one. Memory may now be corrupt: save this report and reboot." },
	{ "use-before-init", "made a call that needs a part of the object that is not set yet",
	  "The call must be ordered after the one in the timeline that is still setting the object up. Look in the kernel's log for the oops that usually follows." },
	{ "null-object", "passed NULL or an error pointer where an object is required",
	  "The caller in the call trace did not check the result of a lookup. Look in the kernel's log for the oops that usually follows." },
	{ "destroy-in-handler", "called rdma_destroy_id() under the id's own handler lock",
	  "The task is now deadlocked, until a reboot. A handler must return non-zero to destroy its id, or leave that to a work item." },
	{ "ref-underflow", "put a netdev that had no reference left to put",
	  "Somebody put once too often, perhaps earlier than this call trace. Compare the holds and puts in the summary." },
	{ NULL, "broke a rule that this release does not know",
	  "Read this trace with the release of rdmalife that wrote it." },
};

static const char *const losses[][2] = {
	{ "probes", "probes could not be attached; 'rdmalife doctor' says why" },
	{ "calls", "calls were not seen, because the kernel skipped a busy probe" },
	{ "objects", "objects could not be recorded: the table was full, or memory was short" },
	{ "users", "objects were freed with callers inside that could not be named" },
	{ "stacks", "stacks could not be kept" },
	{ "findings", "findings were dropped: there were too many, or the output was too slow" },
	{ "events", "events were dropped; write to a faster output, or leave out --events" },
	{ "references", "changes of a watched netdev's counter were not seen" },
};

const struct rule_advice *advice_for_rule(const char *rule)
{
	const struct rule_advice *advice = rules;

	while (advice->rule && strcmp(advice->rule, rule) != 0)
		advice++;
	return advice;
}

const char *advice_for_loss(const char *loss)
{
	for (size_t i = 0; i < ARRAY_SIZE(losses); i++)
		if (!strcmp(losses[i][0], loss))
			return losses[i][1];
	return "losses of a kind that this release does not know";
}
