// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "findings/advice.h"
#include "util/diag.h"

static const struct rule_advice rules[] = {
	{ "use-after-free", "passed on an object that was already freed",
	  "The caller in the call trace kept a pointer past the free. It needs a reference, or the freeing path must wait for it.",
	  true },
	{ "free-while-in-use", "was still using an object when another task freed it",
	  "The freeing path must wait for, or cancel, the work in the call trace.", true },
	{ "double-destroy", "began to destroy an id whose destruction had already begun",
	  "Only one path may destroy an id, and a handler that returns non-zero is one.", true },
	{ "use-before-init", "made a call that needs a part of the object that is not set yet",
	  "The call must be ordered after the one in the timeline that is still setting the object up. Unless the call was refused, look in the kernel's log for the oops that usually follows.",
	  false },
	{ "null-object", "passed NULL or an error pointer where an object is required",
	  "The caller in the call trace did not check the result of a lookup. Unless the call was refused, look in the kernel's log for the oops that usually follows.",
	  false },
	{ "destroy-in-handler", "called rdma_destroy_id() under the id's own handler lock",
	  "The task is now deadlocked, until a reboot. A handler must return non-zero to destroy its id, or leave that to a work item.",
	  false },
	{ "ref-underflow", "put a netdev that had no reference left to put",
	  "Somebody put once too often, perhaps earlier than this call trace. Compare the holds and puts in the summary.",
	  false },
	{ "stuck-teardown", "began a teardown that has not ended",
	  "The teardown ends when its holders let go, and the trace will then say so. Start with the first holder. 'rdmalife holders' gives a device's holders at any time.",
	  false },
	{ "leak", "made an object that outlived the command",
	  "Look for the path on which the code in the allocation stack does not destroy it. If it is meant to stay, put the key in a file for --suppress.",
	  false },
	{ "kernel-report", "made the kernel itself complain, in RDMA code",
	  "Save the kernel's log, and run 'dmesg | rdmalife explain'. An earlier finding in this trace may be the cause. After an oops, reboot.",
	  false },
	{ NULL, "broke a rule that this release does not know",
	  "Read this trace with the release of rdmalife that wrote it.", false },
};

static const struct rule_advice was_slow = {
	"stuck-teardown", "was in a teardown for longer than --stuck-after allows",
	"It ended while the tracer was stopped or busy, so its holders are not known. Make it happen again under a tracer that can run.",
	false
};

static const struct rule_advice still_linked = {
	"free-while-in-use", "freed an object that a list of the kernel's still leads to",
	"The destruction must take the object off the list. For an id that is id_table, which 'rdmalife modules load' fixes.",
	true
};

static const struct rule_advice unnamed_user = {
	"free-while-in-use", "came to free an object that a command or a work item still had",
	"The freeing path must wait for the object's references, and cancel its work.", true
};

static const struct rule_advice held_back = {
	"free-while-in-use", "was still using an object when another task came to free it",
	"The freeing path must wait for, or cancel, the work in the call trace.", true
};

static const char *const losses[][2] = {
	{ "probes", "probes could not be attached; 'rdmalife doctor' says why" },
	{ "calls", "calls were not seen, because the kernel skipped a busy probe" },
	{ "objects",
	  "objects could not be recorded: memory was short, or the table was full; raise --max-objects" },
	{ "users", "objects were freed with callers inside that could not be named" },
	{ "stacks", "stacks could not be kept; raise --ring-size" },
	{ "findings",
	  "findings were dropped: there were too many, or the output was too slow; raise --ring-size" },
	{ "events",
	  "events were dropped; raise --ring-size, write to a faster output, or leave out --events" },
	{ "references", "changes of a watched netdev's counter were not seen" },
	{ "teardowns",
	  "teardowns could not be timed: thousands ran at once, calls were lost, or they began before the trace and outlasted it" },
	{ "holders",
	  "searches for holders or leaks could not read all that they needed; 'rdmalife ls' says why" },
	{ "modules",
	  "modules may have been used before their probes were attached; load them before the trace" },
	{ "outages",
	  "times the probes were switched off, by kernel.ftrace_enabled or the kprobes switch in debugfs" },
	{ "frees",
	  "objects were freed unseen, as when another tracer attaches during the call; their records were mended" },
	{ "pointers",
	  "calls were handed something that the tracer does not know and that is no live id; it may have been freed before the trace" },
	{ "oopses",
	  "oopses happened outside RDMA code, and nothing after one can be trusted; see 'dmesg | rdmalife explain'" },
	{ "log",
	  "parts of the kernel's log could not be read, and may have held a report; 'rdmalife doctor' checks access, and log_buf_len= gives more room" },
};

const struct rule_advice *advice_for_rule(const char *rule)
{
	const struct rule_advice *advice = rules;

	while (advice->rule && strcmp(advice->rule, rule) != 0)
		advice++;
	return advice;
}

const struct rule_advice *advice_for_finding(const json_object *finding)
{
	if (get_bool(finding, "ended"))
		return &was_slow;
	if (get_bool(finding, "still_linked"))
		return &still_linked;
	if (text_is(finding, "rule", "free-while-in-use") && !length_of(get(finding, "holders")))
		return &unnamed_user;
	return get(finding, "waited") ? &held_back : advice_for_rule(get_text(finding, "rule"));
}

const char *advice_for_loss(const char *loss)
{
	for (size_t i = 0; i < ARRAY_SIZE(losses); i++)
		if (!strcmp(losses[i][0], loss))
			return losses[i][1];
	return "losses of a kind that this release does not know";
}
