/* SPDX-License-Identifier: GPL-2.0 */
/* Calls that are made to fail. Each chain of calls that leads to one is a path. */
#ifndef RDMALIFE_FAILURES_H
#define RDMALIFE_FAILURES_H

#include "paths.h"

bool call_fails(const char *callee, unsigned long caller);
void failures_forget(void);

#define must_fail(callee, caller) (static_branch_unlikely(&exploring) && call_fails(callee, caller))

#endif
