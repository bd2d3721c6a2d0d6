/* SPDX-License-Identifier: GPL-2.0 */
/* What to tell the reader about each rule and each kind of loss, by public name. */
#ifndef RDMALIFE_FINDINGS_ADVICE_H
#define RDMALIFE_FINDINGS_ADVICE_H

#include "util/json.h"

struct rule_advice {
	const char *rule;
	const char *what; /* follows "Task N" */
	const char *next;
	bool corrupts;
};

/* None returns NULL: a newer release's trace may hold names that this one does not know. */
const struct rule_advice *advice_for_rule(const char *rule);
const struct rule_advice *advice_for_finding(const json_object *finding);
const char *advice_for_loss(const char *loss);

#endif
