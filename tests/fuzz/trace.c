// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's way into the reader of saved traces, and their renderers. */
#include "findings/perfetto.h"
#include "findings/saved.h"
#include "findings/text.h"
#include "symbols/source.h"

static void render(void *perfetto, json_object *record)
{
	text_render(stdout, record);
	perfetto_render(perfetto, record);
	drop_source_lines(record);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	FILE *file = fmemopen((void *)data, size, "r");
	struct perfetto *perfetto;

	if (!file)
		return 0;
	perfetto = perfetto_new(stdout);
	saved_read(file, "input", render, perfetto);
	perfetto_finish(perfetto);
	fclose(file);
	return 0;
}
