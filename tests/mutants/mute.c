// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into a test build of the loader, this switches off the rule or the loss counter that
 * $MUTED names. The linker's --wrap sends the loader's own calls here.
 */
#include <stdlib.h>

#include "trace/summary.h"
#include "util/text.h"

typeof(ledger_add) real_ledger_add __asm__("__real_ledger_add");
typeof(ledger_add) muted_ledger_add __asm__("__wrap_ledger_add");
typeof(count_losses) real_count_losses __asm__("__real_count_losses");
typeof(count_losses) muted_count_losses __asm__("__wrap_count_losses");

int64_t muted_ledger_add(struct ledger *ledger, struct pool *pool, struct finding *finding,
			 __u64 identity)
{
	return text_is(finding->rule, getenv("MUTED")) ?
		       0 :
		       real_ledger_add(ledger, pool, finding, identity);
}

struct counts muted_count_losses(struct context *context, struct probe_sets *sets,
				 struct pool *pool)
{
	struct counts losses = real_count_losses(context, sets, pool);

	for_each(loss, losses)
		if (text_is(loss->name, getenv("MUTED")))
			loss->value = 0;
	return losses;
}
