// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "util/diag.h"
#include "util/lines.h"

#define CHUNK 65536

struct lines {
	FILE *file;
	iconv_t from_utf16;
	bool sniffed, utf16, after_cr, continued;
	char raw[CHUNK];
	size_t raw_length;
	char text[2 * CHUNK];
	size_t at, end;
	char *line;
	size_t limit, number;
};

struct lines *lines_new(FILE *file, size_t limit)
{
	struct lines *lines = must(calloc(1, sizeof(*lines)));

	lines->file = file;
	lines->limit = limit;
	lines->line = must(malloc(limit + 1));
	return lines;
}

void lines_free(struct lines *lines)
{
	if (lines->utf16)
		iconv_close(lines->from_utf16);
	free(lines->line);
	free(lines);
}

/* UTF-16 shows by its byte-order mark, or by the zero bytes of the ASCII that it starts with. */
static void sniff(struct lines *lines)
{
	const char *raw = lines->raw, *encoding;

	lines->sniffed = true;
	if (lines->raw_length < 4)
		return;
	if (!memcmp(raw, "\xff\xfe", 2) || (raw[0] && !raw[1] && raw[2] && !raw[3]))
		encoding = "UTF-16LE";
	else if (!memcmp(raw, "\xfe\xff", 2) || (!raw[0] && raw[1] && !raw[2] && raw[3]))
		encoding = "UTF-16BE";
	else
		return;
	lines->from_utf16 = iconv_open("UTF-8", encoding);
	lines->utf16 = (intptr_t)lines->from_utf16 != -1;
}

/* Moves all of "raw" to "text", but for a character that the chunk's end cuts in two. */
static void decode(struct lines *lines)
{
	char *in = lines->raw, *out = lines->text;
	size_t room = sizeof(lines->text);

	if (!lines->utf16) {
		out = mempcpy(out, in, lines->raw_length);
		lines->raw_length = 0;
	}
	while (lines->raw_length &&
	       iconv(lines->from_utf16, &in, &lines->raw_length, &out, &room) == (size_t)-1 &&
	       errno == EILSEQ) {
		in += 2;
		lines->raw_length -= 2;
		*out++ = '?';
		room--;
	}
	memmove(lines->raw, in, lines->raw_length);
	lines->at = 0;
	lines->end = out - lines->text;
}

static int refill(struct lines *lines)
{
	while (lines->at == lines->end) {
		size_t got = fread(lines->raw + lines->raw_length, 1, CHUNK - lines->raw_length,
				   lines->file);

		if (!got)
			return ferror(lines->file) ? -errno : 0;
		lines->raw_length += got;
		if (!lines->sniffed)
			sniff(lines);
		decode(lines);
	}
	return 1;
}

int lines_next(struct lines *lines, struct line *line)
{
	size_t length = 0;
	bool cut = false;
	int more;

	while ((more = refill(lines)) > 0) {
		char byte = lines->text[lines->at];
		bool second_half = lines->after_cr && byte == '\n';

		cut = length == lines->limit && byte != '\r' && byte != '\n';
		if (cut)
			break;
		lines->at++;
		lines->after_cr = byte == '\r';
		if (second_half)
			continue;
		if (byte == '\r' || byte == '\n')
			break;
		lines->line[length++] = (char)(byte ?: ' ');
	}
	if (more < 0 || (!more && !length))
		return more;

	lines->line[length] = '\0';
	lines->number += !lines->continued;
	lines->continued = cut;
	*line = (struct line){ lines->line, length, lines->number, cut };
	/* Files that were joined have a byte-order mark at the start of each. */
	if (!strncmp(line->text, "\xef\xbb\xbf", 3)) {
		line->text += 3;
		line->length -= 3;
	}
	return 1;
}
