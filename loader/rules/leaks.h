/* SPDX-License-Identifier: GPL-2.0 */
/* The leak rule. */
#ifndef RDMALIFE_RULES_LEAKS_H
#define RDMALIFE_RULES_LEAKS_H

#include "rules/context.h"

/* Counts the live objects made since their kind's time. With "report", each is a finding. */
size_t find_leaks(struct context *context, const int64_t since[NR_KINDS], bool report);

#endif
