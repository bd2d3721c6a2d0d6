// SPDX-License-Identifier: GPL-2.0
/* rdmalife explain */
#include <unistd.h>

#include "commands/commands.h"
#include "explain/explain.h"
#include "render/text.h"
#include "util/diag.h"

static const struct argp argp = {
	.parser = parse_operand,
	.args_doc = "[FILE]",
	.doc = "Read a kernel log, however it was pasted, and say which object and rule each report concerns and what to do next. Without FILE, or with -, read standard input.",
	.children = common_options,
};

int command_explain(int argc, char **argv)
{
	struct operand operand = { .text = "-" };
	struct explanations answers = {};
	struct pool *pool;
	FILE *file;
	int status;

	argp_parse(&argp, argc, argv, 0, NULL, &operand);
	file = open_input(&operand.text);
	if (!file)
		return STATUS_USAGE;
	if (isatty(fileno(file)))
		note("paste the log, and then press Ctrl-D");
	pool = pool_new();
	status = explain_log(file, operand.text, text_render, pool, &answers);
	fclose(file);
	for_each(answer, answers) {
		if (answer != answers.all && !operand.json)
			putchar('\n');
		show((struct item){ ITEM_EXPLANATION, .explanation = answer }, operand.json);
	}
	pool_free(pool);
	return finish_stdout(status);
}
