// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's way into the reader of saved traces, and their renderers. */
#include "render/perfetto.h"
#include "model/saved.h"
#include "render/text.h"

static void render(void *perfetto, struct item item)
{
	text_render(stdout, item);
	perfetto_render(perfetto, item);
	if (item.type == ITEM_FINDING)
		finding_drop_lines(item.finding);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	FILE *file = fmemopen((void *)data, size, "r");
	struct perfetto *perfetto;
	struct pool *pool;

	if (!file)
		return 0;
	perfetto = perfetto_new(stdout);
	pool = pool_new();
	saved_read(file, "input", pool, (struct sink){ render, perfetto });
	pool_free(pool);
	perfetto_finish(perfetto);
	fclose(file);
	return 0;
}
