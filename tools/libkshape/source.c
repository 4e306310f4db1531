// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Where text is wrong, and the flaws of JSON text that show without its grammar. */
#include <errno.h>
#include <sys/param.h>

#include "scan.h"
#include "source.h"
#include "unicode.h"

/* Return: -EINVAL. */
int kshape_source_refuse(const struct source *source, const char *at, const char *reason)
{
	struct kshape_text_error *error = source->error;

	if (!error)
		return -EINVAL;
	*error = (struct kshape_text_error){ .line = 1, .column = 1 };
	for (const char *next = source->start; next < at; next++) {
		if (*next == '\n') {
			error->line++;
			error->column = 1;
		} else if ((*next & 0xc0) != 0x80) {
			error->column++;
		}
	}
	snprintf(error->reason, sizeof(error->reason), "%s", reason);
	return -EINVAL;
}

/* Pass over ASCII that has no backslash, form feed or vertical tab. */
static inline const char *skip_ordinary(const char *at, const char *end)
{
	for (; at < end; at += MIN(BLOCK_SIZE, end - at)) {
		block_t block = block_load(at, end);
		size_t count = block_first((block < 0) | (block == '\\') | (block == '\f') |
					   (block == '\v'));

		if (count < BLOCK_SIZE)
			return at + count;
	}
	return end;
}

/* Move *@at past what stopped skip_ordinary(), and its like.  Return: NULL, or what is wrong. */
static inline const char *check_unusual(const char **at, const char *end)
{
	const char *flaw = NULL;
	uint32_t character;

	if (**at == '\f' || **at == '\v')
		return "JSON allows no form feed or vertical tab";
	while (!flaw && *at < end && **at == '\\')
		flaw = kshape_escape_decode(at, end, &character);
	if (flaw)
		return flaw;
	for (const char *next = *at; next < end && !is_ascii(*next); *at = next) {
		size_t length = kshape_utf8_decode(next, end, &character);

		if (!length)
			return INVALID_UTF8;
		next += length;
	}
	return NULL;
}

/*
 * Drop a byte-order mark, and refuse what yajl would let through or alter: bad
 * UTF-8, unpaired surrogates, form feeds and vertical tabs.  All of these are
 * wrong both inside strings and outside, so no parsing is needed.
 */
int kshape_source_check_json(struct source *source)
{
	const char *at = source->start, *end = source->end;
	const char *format = kshape_name_format(at, end);
	size_t mark = strlen(BYTE_ORDER_MARK);

	if (format)
		return kshape_source_refuse(source, at, format);
	if ((size_t)(end - at) >= mark && !memcmp(at, BYTE_ORDER_MARK, mark))
		source->start += mark;

	for (at = skip_ordinary(source->start, end); at < end; at = skip_ordinary(at, end)) {
		const char *flaw = check_unusual(&at, end);

		if (flaw)
			return kshape_source_refuse(source, at, flaw);
	}
	return 0;
}
