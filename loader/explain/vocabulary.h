/* SPDX-License-Identifier: GPL-2.0 */
/* What the names of functions, modules and files say. */
#ifndef RDMALIFE_EXPLAIN_VOCABULARY_H
#define RDMALIFE_EXPLAIN_VOCABULARY_H

#include <stdbool.h>

bool is_rdma_module(const char *module);
bool is_rdma_source(const char *path);
bool is_rdma_function(const char *function);
/* A detector, allocator, lock or wait, which is never to blame. */
bool is_plumbing(const char *function);
bool is_sleep(const char *function);
/* Frames further out belong to a task that was only interrupted. */
bool is_interrupt_entry(const char *function);

#endif
