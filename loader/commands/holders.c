// SPDX-License-Identifier: GPL-2.0
/* rdmalife holders */
#include <stdlib.h>

#include "commands/commands.h"
#include "inspect/holders.h"
#include "util/diag.h"

struct search {
	struct operand device;
	struct kmem *kmem;
	struct pool *pool;
	int answers, status;
};

static const struct argp argp = {
	.parser = parse_operand,
	.args_doc = "DEVICE",
	.doc = "Show what keeps an RDMA device or a netdev from going away. It works while the removal hangs.",
	.children = common_options,
};

static void answer(struct search *search, enum kind kind, __u64 address, __u32 pid)
{
	struct history *history = history_find(search->kmem, address);
	struct sources sources = sources_open(search->kmem, history, search->pool);
	struct holders_answer holders = holders_of(&sources, kind, address, pid);

	if (search->answers++ && !search->device.json)
		putchar('\n');
	show((struct item){ ITEM_HOLDERS, .holders = &holders }, search->device.json);
	if (!holders.complete)
		search->status = STATUS_INCOMPLETE;
	sources_close(&sources);
	history_free(history);
}

static void answer_for_all(struct search *search, bool anywhere)
{
	for (int kind = 0; kind < NR_KINDS; kind++) {
		struct entries found = {};

		if (kinds[kind]->find_named)
			kinds[kind]->find_named(search->kmem, search->device.text, anywhere,
						&found);
		for_each(object, found)
			answer(search, kind, object->value, object->index);
		free(found.all);
	}
}

static int not_found(struct search *search)
{
	struct texts gaps = kmem_take_gaps(search->kmem, search->pool);

	if (gaps.count)
		return fail(STATUS_INCOMPLETE, "cannot find %s: could not read %s",
			    search->device.text, *gaps.all);
	return fail(STATUS_USAGE,
		    "there is no RDMA device or netdev '%s'; 'rdmalife ls' lists them",
		    search->device.text);
}

int command_holders(int argc, char **argv)
{
	struct search search = {};

	argp_parse(&argp, argc, argv, 0, NULL, &search.device);
	search.status = open_kmem(&search.kmem);
	if (search.status)
		return search.status;
	search.pool = pool_new();
	answer_for_all(&search, false);
	if (!search.answers)
		answer_for_all(&search, true);
	if (!search.answers)
		search.status = not_found(&search);
	pool_free(search.pool);
	kmem_free(search.kmem);
	return finish_stdout(search.status);
}
