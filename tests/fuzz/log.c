// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's way into the log reader. */
#include "explain/explain.h"
#include "render/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	FILE *file = fmemopen((void *)data, size, "r");
	struct explanations answers = {};
	struct pool *pool;

	if (!file)
		return 0;
	pool = pool_new();
	explain_log(file, "input", text_render, pool, &answers);
	for_each(answer, answers)
		text_render_explanation(stdout, answer);
	pool_free(pool);
	fclose(file);
	return 0;
}
