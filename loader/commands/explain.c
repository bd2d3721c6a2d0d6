// SPDX-License-Identifier: GPL-2.0
/* rdmalife explain */
#include <unistd.h>

#include "commands/commands.h"
#include "logs/explain.h"
#include "logs/wording.h"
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
	json_object *answers, *answer;
	FILE *file;
	int status;

	argp_parse(&argp, argc, argv, 0, NULL, &operand);
	file = open_input(&operand.text);
	if (!file)
		return STATUS_USAGE;
	if (isatty(fileno(file)))
		note("paste the log, and then press Ctrl-D");
	answers = new_array();
	status = explain_log(file, operand.text, answers);
	fclose(file);
	for_each_item(answer, answers) {
		if (answer_index && !operand.json)
			putchar('\n');
		show(answer, operand.json, render_explanation);
	}
	json_object_put(answers);
	return finish_stdout(status);
}
