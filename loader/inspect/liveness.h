/* SPDX-License-Identifier: GPL-2.0 */
/* Whether what the tracer has on record is still so, by the kernel's memory. */
#ifndef RDMALIFE_INSPECT_LIVENESS_H
#define RDMALIFE_INSPECT_LIVENESS_H

#include "inspect/history.h"

/* Whether the memory at the address no longer holds such an object. It may be in its last steps. */
bool is_gone(struct memory *memory, enum kind kind, __u64 address);
/* Whether the task is still inside that call, on that object. bpf/inside.h is its twin. */
bool call_goes_on(const struct history *history, const struct use *use, __u64 object);
/* Whether the record is of an object that was freed without the tracer seeing it. */
bool has_drifted(const struct history *history, __u64 key, const struct record *record);

#endif
