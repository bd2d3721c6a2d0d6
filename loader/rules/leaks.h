/* SPDX-License-Identifier: GPL-2.0 */
/* The leak rule. */
#ifndef RDMALIFE_RULES_LEAKS_H
#define RDMALIFE_RULES_LEAKS_H

#include "rules/context.h"

/* Counts the live objects that were made since then. With "report", each is a finding. */
size_t find_leaks(struct context *context, int64_t since, bool report);

#endif
