/* SPDX-License-Identifier: GPL-2.0 */
/* The stacks that the kernel has announced, by id. */
#ifndef RDMALIFE_SYMBOLS_STACKS_H
#define RDMALIFE_SYMBOLS_STACKS_H

#include "channel.h"
#include "symbols/frames.h"

#define MAX_STACKS 32768

struct stacks;

/* They are kept in the file from "start" on, with any that are there. The caller closes it. */
struct stacks *stacks_new(int fd, size_t start);
void stacks_free(struct stacks *stacks);
/* Returns false if the table is full. */
bool stacks_add(struct stacks *stacks, const struct stack_message *message);
/* The stack is empty if the id is not known. */
struct stack stacks_get(struct pool *pool, const struct stacks *stacks, __u64 id);

#endif
