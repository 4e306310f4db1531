// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Names for what people often give in place of JSON or a script, for the message. */
#include <ctype.h>

#include "save-format.h"
#include "source.h"
#include "unicode.h"

#define WIDE		"the text is UTF-16 or UTF-32; convert it to UTF-8 with iconv"
#define FENCE		"a Markdown fence; remove the lines that start with ```"
#define NOT_FINITE	"JSON has no NaN or Infinity; write null or a string"
#define COMMENT		"JSON allows no comments"
#define PYTHON		"JSON spells these true, false and null"
#define CURLY		"a curly quote; write \""

struct lookalike {
	const char *start;
	const char *reason;
};

static const struct lookalike formats[] = {
	{ "\xff\xfe", WIDE },
	{ "\xfe\xff", WIDE },
	{ "\x1f\x8b", "this is compressed; pipe it through zcat" },
	{ "\3757zXZ", "this is compressed; pipe it through xzcat" },
	{ "\x28\xb5\x2f\xfd", "this is compressed; pipe it through zstdcat" },
	{ "PK\3\4", "this is a zip archive or a spreadsheet, not text" },
	{ SAVE_MAGIC, "this is a save file; it goes in with 'restore'" },
	{ "```", FENCE },
	{}
};

static const struct lookalike tokens[] = {
	{ "NaN", NOT_FINITE }, { "Infinity", NOT_FINITE }, { "-Infinity", NOT_FINITE },
	{ "//", COMMENT }, { "/*", COMMENT }, { "#", COMMENT },
	{ "True", PYTHON }, { "False", PYTHON }, { "None", PYTHON },
	{ "\u201c", CURLY }, { "\u201d", CURLY }, { "\u201e", CURLY },
	{ "```", FENCE },
	{ BYTE_ORDER_MARK, "a byte-order mark after the start, as when files are joined" },
	{ "\u00a0", "a no-break space; write a plain one" },
	{ "\u200b", "a zero-width space; remove it" },
	{ "\x1a", "a Ctrl-Z, which DOS ends a file with; remove it" },
	{ "\x1e", "a record separator; remove each with tr -d '\\036', and load JSON Lines" },
	{}
};

/* A word must match whole. */
static const char *find(const struct lookalike *table, const char *at, const char *end)
{
	for (; table->start; table++) {
		size_t size = strlen(table->start);

		if ((size_t)(end - at) < size || memcmp(at, table->start, size) != 0)
			continue;
		if (at + size == end || !isalpha((unsigned char)at[size - 1]) ||
		    !isalpha((unsigned char)at[size]))
			return table->reason;
	}
	return NULL;
}

/* Return: Why a file is neither JSON nor a script, if its first bytes tell; or NULL. */
const char *kshape_name_format(const char *start, const char *end)
{
	/* Both start with an ASCII character, which a wider encoding pads with zeros. */
	return end - start >= 2 && memchr(start, 0, 2) ? WIDE : find(formats, start, end);
}

/* Return: Why the text at @at is not JSON, if it is a usual mistake; or NULL. */
const char *kshape_name_lookalike(const char *at, const char *end)
{
	if (at < end && !*at)
		return "a NUL byte; the file is padded or damaged";
	return find(tokens, at, end);
}
