// SPDX-License-Identifier: GPL-2.0
/* The answer of `explain` as text. */
#include <inttypes.h>

#include "render/print.h"
#include "render/text.h"
#include "util/text.h"

/* A NULL "otherwise" leaves the row out if the log does not show it. */
static void print_row(FILE *out, const char *label, const char *text, const char *otherwise)
{
	if (!text && !otherwise)
		return;
	fprintf(out, " %-15s", label);
	print_text(out, text ?: otherwise);
	fputc('\n', out);
}

static void print_bug(FILE *out, const struct bug_match *bug)
{
	if (!bug) {
		fprintf(out, " %-15snone that rdmalife knows\n", "Known bug:");
		return;
	}
	fprintf(out, " %-15s%s: %s\n", "Known bug:",
		text_is(bug->match, "matches") ? "it matches one" : "it only resembles one",
		bug->description);
	print_row(out, "Upstream fix:", bug->upstream, "none is known");
	if (bug->patch)
		fprintf(out, " %-15s%s in kmod/; 'rdmalife modules load' has it\n",
			"Our fix:", bug->patch);
}

void text_render_explanation(FILE *out, const struct explanation *answer)
{
	fprintf(out, "%s report", answer->kind);
	if (answer->count > 1)
		fprintf(out, ", %" PRId64 " times", answer->count);
	fputs(answer->fallout ?
		      ": not the first oops, so it may be only the fallout of an earlier one\n" :
		      "\n",
	      out);
	print_wrapped(out, answer->summary);
	print_row(out, "In:", answer->function, NULL);
	print_row(out, "Inlined there:", answer->inlined, NULL);
	if (answer->stack_cut)
		fprintf(out, " Only the first %d frames of a stack were read.\n",
			MAX_EXPLAINED_FRAMES);
	if (!answer->in_scope) {
		fputs(" Out of scope: no frame in it is of the RDMA stack.\n", out);
		return;
	}
	print_row(out, "Device:", answer->device, NULL);
	if (answer->usage_count.known)
		fprintf(out, " %-15s%" PRId64 "\n", "Usage count:", answer->usage_count.value);
	print_row(out, "Object:", answer->object, "the log does not show it");
	print_row(out, "Rule:", answer->rule, "the log does not show one");
	print_row(out, "Allocated by:", answer->allocated_by, NULL);
	print_row(out, "Freed by:", answer->freed_by, NULL);
	for_each(holder, answer->holders)
		print_row(out, "Held by:", *holder, NULL);
	print_bug(out, answer->known_bug);
	print_row(out, "Next:", answer->command, NULL);
	print_row(out, "", answer->how_to_run, NULL);
}
