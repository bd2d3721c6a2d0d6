/* SPDX-License-Identifier: GPL-2.0 */
/* What the engine asks about an object. Each file of probes answers for its kinds. */
#ifndef RDMALIFE_KINDS_H
#define RDMALIFE_KINDS_H

#include "hit.h"

/* Whether the memory at the address is a live object. Never true of one that was just freed. */
static __always_inline bool looks_alive(const struct hit *hit);
/* The address of the object's name, or 0. */
static __always_inline __u64 name_of(const struct hit *hit);
/* An address in the code that the object serves, or 0 if that is whoever created it. */
static __always_inline __u64 code_of(const struct hit *hit);
/* Whether an object's counter, which may just have been freed, shows references. */
static __always_inline bool still_referenced(const struct hit *hit);

#endif
