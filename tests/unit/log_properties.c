// SPDX-License-Identifier: GPL-2.0
/* Seeded random pastes and random damage, for each sample log. */
#include <glob.h>

#include "explain/explain.h"
#include "render/text.h"
#include "util/diag.h"
#include "util/files.h"

#include "unit.h"

#define ROUNDS 40
#define MAX_LOG 32768

static unsigned int seed;

static size_t pick(size_t count)
{
	return rand_r(&seed) % count;
}

/* Returns a new string with the answers, as JSON and as text. */
static char *explain(char *log, size_t size)
{
	FILE *file = must(fmemopen(log, size, "r")), *out;
	struct explanations answers = {};
	struct pool *pool = pool_new();
	char *text;

	explain_log(file, "the log", text_render, pool, &answers);
	fclose(file);
	out = must(open_memstream(&text, &size));
	for_each(answer, answers) {
		item_write(out, (struct item){ ITEM_EXPLANATION, .explanation = answer });
		text_render_explanation(out, answer);
		/*
		 * Damage can hide a report, but never makes a verdict on one that is out of scope.
		 */
		assert_non_null(answer->kind);
		assert_true(answer->in_scope ||
			    !(answer->object || answer->rule || answer->known_bug));
	}
	fclose(out);
	pool_free(pool);
	return text;
}

/*
 * Lines are joined and broken anywhere between words, under any prefix, amid other programs' lines.
 */
static void paste(FILE *out, char *log)
{
	static const char *const prefixes[] = { "",
						"> ",
						"[  812.004411] ",
						"<4>[  812.004411][ T7] ",
						"Mar  4 09:15:02 node7 kernel: ",
						"\033[32m[  812.004411] \033[0m" };
	static const char *const endings[] = {
		"\n", "\r\n", "  \n\n",
		"\nMar  4 09:15:02 node7 cron[3]: Call Trace: ib_x+0x1/0x2\n"
	};
	const char *prefix = prefixes[pick(ARRAY_SIZE(prefixes))];
	size_t words_a_line = 1 + pick(30);

	fputs(prefix, out);
	for (char *word; (word = strsep(&log, " \t\n"));) {
		fputs(word, out);
		if (pick(words_a_line))
			fputs(pick(4) ? " " : "   ", out);
		else
			fprintf(out, "%s%s", endings[pick(ARRAY_SIZE(endings))], prefix);
	}
}

static void same_however_pasted(const char *path, char *log, size_t size)
{
	char *expected = explain(log, size), *answers;
	char *copy = must(strdup(log)), *text;
	FILE *out = must(open_memstream(&text, &size));

	paste(out, copy);
	fclose(out);
	answers = explain(text, size);
	if (!*expected || strcmp(answers, expected) != 0)
		fail_msg("%s gives %s when pasted as\n%s", path, answers, text);
	free(answers);
	free(expected);
	free(copy);
	free(text);
}

static void sound_however_damaged(const char *path, char *log, size_t size)
{
	for (size_t left = 1 + pick(20); left; left--)
		log[pick(size)] = (char)pick(256);
	free(explain(log, 1 + pick(size)));
}

static void for_each_sample(void (*property)(const char *path, char *log, size_t size))
{
	static char log[MAX_LOG];
	glob_t samples;

	assert_int_equal(glob("tests/samples/logs/*.log", 0, NULL, &samples), 0);
	for (size_t i = 0; i < samples.gl_pathc * ROUNDS; i++) {
		const char *path = samples.gl_pathv[i / ROUNDS];
		ssize_t size = read_file(log, sizeof(log), "%s", path);

		assert_in_range(size, 1, MAX_LOG - 2);
		seed = i % ROUNDS;
		property(path, log, size);
	}
	globfree(&samples);
}

static void pasting_changes_nothing(void **state)
{
	for_each_sample(same_however_pasted);
}

static void damage_does_no_harm(void **state)
{
	for_each_sample(sound_however_damaged);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pasting_changes_nothing),
		cmocka_unit_test(damage_does_no_harm),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
