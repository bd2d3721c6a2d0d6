/* SPDX-License-Identifier: GPL-2.0 */
/* The stacks that the kernel has announced, by id. */
#ifndef RDMALIFE_SYMBOLS_STACKS_H
#define RDMALIFE_SYMBOLS_STACKS_H

#include "channel.h"
#include "util/json.h"

#define MAX_STACKS 32768

struct stacks;

/* They are kept in the file from "start" on, with any that are there. The caller closes it. */
struct stacks *stacks_new(int fd, size_t start);
void stacks_free(struct stacks *stacks);
/* Returns false if the table is full. */
bool stacks_add(struct stacks *stacks, const struct stack_message *message);
/* Returns a new list of frames, which is empty for an unknown id. */
json_object *stacks_get(const struct stacks *stacks, __u64 id);

#endif
