// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "inspect/graph.h"
#include "model/names.h"

struct graph graph_new(void)
{
	return (struct graph){ .pool = pool_new() };
}

void graph_free(struct graph *graph)
{
	pool_free(graph->pool);
}

void graph_add(struct graph *graph, __u64 key, __u64 tag)
{
	struct node node = { .key = key, .tag = tag, .order = graph->nodes.count };

	*list_add(graph->pool, &graph->nodes) = node;
}

static int compare_keys(const void *a, const void *b)
{
	const struct node *left = a, *right = b;

	return (left->key > right->key) - (left->key < right->key);
}

static int compare_nodes(const void *a, const void *b)
{
	const struct node *left = a, *right = b;

	return compare_keys(a, b) ?: (left->order > right->order) - (left->order < right->order);
}

static void drop_twins(struct graph *graph)
{
	size_t kept = 0;

	qsort(graph->nodes.all, graph->nodes.count, sizeof(struct node), compare_nodes);
	for_each(node, graph->nodes)
		if (!kept || graph->nodes.all[kept - 1].key != node->key)
			graph->nodes.all[kept++] = *node;
	graph->nodes.count = kept;
}

static struct node *parent_of(const struct graph *graph, struct kmem *kmem, const struct node *node)
{
	const struct kind_descriptor *kind = kinds[KEY_KIND(node->key)];
	struct node wanted = { .key = kind->parent ? kind->parent(kmem, KEY_ADDRESS(node->key)) :
						     0 };

	return wanted.key ? bsearch(&wanted, graph->nodes.all, graph->nodes.count, sizeof(wanted),
				    compare_keys) :
			    NULL;
}

void graph_link(struct graph *graph, struct kmem *kmem)
{
	size_t added = graph->nodes.count;
	struct node **by_order = pool_alloc(graph->pool, added * sizeof(void *));

	if (!added)
		return;
	drop_twins(graph);
	for_each(node, graph->nodes)
		by_order[node->order] = node;
	/* Each node goes to the front of its siblings, so the last is linked first. */
	while (added--) {
		struct node *node = by_order[added], **first;

		if (!node)
			continue;
		node->parent = parent_of(graph, kmem, node);
		first = node->parent ? &node->parent->first_child : &graph->first_root;
		node->next_sibling = *first;
		*first = node;
	}
}

struct families children_of(struct pool *pool, const struct node *node)
{
	struct families families = {};

	for (const struct node *child = node->first_child; child; child = child->next_sibling)
		families_add(pool, &families,
			     &(struct family){ kind_name(KEY_KIND(child->key)), 1,
					       KEY_ADDRESS(child->key), children_of(pool, child) });
	return families;
}

const struct node *graph_next(const struct node *node, const struct node *top)
{
	if (node->first_child)
		return node->first_child;
	while (node && node != top && !node->next_sibling)
		node = node->parent;
	return node && node != top ? node->next_sibling : NULL;
}
