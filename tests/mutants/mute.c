// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into a test build of the loader, this switches off the rule or the loss counter that
 * $MUTED names. The linker's --wrap sends the loader's own calls here.
 */
#include <stdlib.h>

#include "rules/messages.h"

int64_t real_ledger_add(struct ledger *ledger, json_object *finding,
			__u64 key) __asm__("__real_ledger_add");
int64_t muted_ledger_add(struct ledger *ledger, json_object *finding,
			 __u64 key) __asm__("__wrap_ledger_add");
int64_t real_count_losses(const struct context *context, struct units *units,
			  json_object *losses) __asm__("__real_count_losses");
int64_t muted_count_losses(const struct context *context, struct units *units,
			   json_object *losses) __asm__("__wrap_count_losses");

static const char *muted(void)
{
	return getenv("MUTED") ?: "nothing";
}

int64_t muted_ledger_add(struct ledger *ledger, json_object *finding, __u64 key)
{
	if (!text_is(finding, "rule", muted()))
		return real_ledger_add(ledger, finding, key);
	json_object_put(finding);
	return 0;
}

int64_t muted_count_losses(const struct context *context, struct units *units, json_object *losses)
{
	int64_t total = real_count_losses(context, units, losses) - get_int(losses, muted());

	if (get(losses, muted()))
		set_int(losses, muted(), 0);
	return total;
}
