// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's way into the log reader. */
#include "logs/explain.h"
#include "logs/wording.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	FILE *file = fmemopen((void *)data, size, "r");
	json_object *answers, *answer;

	if (!file)
		return 0;
	answers = new_array();
	explain_log(file, "input", answers);
	for_each_item(answer, answers)
		render_explanation(stdout, answer);
	json_object_put(answers);
	fclose(file);
	return 0;
}
