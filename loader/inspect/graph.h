/* SPDX-License-Identifier: GPL-2.0 */
/* A set of objects, each under its parent. */
#ifndef RDMALIFE_INSPECT_GRAPH_H
#define RDMALIFE_INSPECT_GRAPH_H

#include "kinds/kind.h"

struct node {
	__u64 key;
	__u64 tag; /* the caller's own */
	size_t order;
	/* These are set by graph_link(). A parent that is not in the graph counts as none. */
	struct node *parent, *first_child, *next_sibling;
};

struct graph {
	struct pool *pool;
	struct LIST_OF(struct node) nodes;
	struct node *first_root; /* the others are its siblings */
};

struct graph graph_new(void);
void graph_free(struct graph *graph);
/* An object that is added twice keeps its first tag and place. */
void graph_add(struct graph *graph, __u64 key, __u64 tag);
/* Asks each object for its parent. Siblings keep the order in which they were added. */
void graph_link(struct graph *graph, struct kmem *kmem);
/* The node's descendants, counted by kind. */
struct families children_of(struct pool *pool, const struct node *node);
/* The next node within the tree of "top", or of all trees if that is NULL. Parents come first. */
const struct node *graph_next(const struct node *node, const struct node *top);

#endif
