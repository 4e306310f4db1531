// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "notation.h"

#define SPACES " ,:"

char *format(const char *pattern, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, pattern);
	length = vasprintf(&text, pattern, arguments);
	va_end(arguments);
	CHECK(length >= 0);
	return text;
}

static struct kshape_datum scalar_from(const char *word, size_t length)
{
	struct kshape_datum text = kshape_bytes(word, length);

	if (same_datum(text, kshape_string("undefined")))
		return kshape_undefined();
	if (same_datum(text, kshape_string("null")))
		return kshape_null();
	if (same_datum(text, kshape_string("true")) || same_datum(text, kshape_string("false")))
		return kshape_bool(*word == 't');
	if (!isdigit(word[*word == '-']))
		return text;
	if (memchr(word, '.', length))
		return kshape_double(strtod(word, NULL));
	if (*word == '-')
		return kshape_int(strtoll(word, NULL, 10));
	return kshape_uint(strtoull(word, NULL, 10));
}

/* Return: The length of the token. */
static size_t put_token(struct kshape_buffer *out, const char *text)
{
	static const char *const openers[] = { "Map{", "Set[", "[", "{" };
	static const char *const tags[] = {
		[KSHAPE_WIRE_END] = "END", [KSHAPE_WIRE_NEW] = "NEW", [KSHAPE_WIRE_REF] = "REF",
		[KSHAPE_WIRE_SHARED] = "SHARED", [KSHAPE_WIRE_SKIP] = "SKIP",
	};
	size_t length = strcspn(text, SPACES "]}");

	for (size_t tag = 0; tag < ARRAY_SIZE(tags); tag++) {
		if (tags[tag] && length == strlen(tags[tag]) && !memcmp(text, tags[tag], length)) {
			kshape_buffer_append(out, &(uint8_t){ tag }, 1);
			return length;
		}
	}
	for (uint32_t i = 0; i < ARRAY_SIZE(openers); i++) {
		if (!strncmp(text, openers[i], strlen(openers[i]))) {
			kshape_wire_begin(out, KSHAPE_MAP + i);
			return strlen(openers[i]);
		}
	}
	if (length)
		kshape_wire_put(out, scalar_from(text, length));
	else
		kshape_wire_end(out);
	return length ?: 1;
}

struct kshape_buffer *append(struct kshape_buffer *document, const char *text)
{
	for (text += strspn(text, SPACES); *text; text += strspn(text, SPACES))
		text += put_token(document, text);
	CHECK_OK(document->error);
	return document;
}

struct kshape_buffer *wire(const char *text)
{
	struct kshape_buffer *document = calloc(1, sizeof(*document));

	CHECK(document);
	return append(document, text);
}

struct kshape_buffer *repeated(const struct kshape_buffer *element, uint32_t count)
{
	struct kshape_buffer *document = wire("[");

	while (count--)
		kshape_buffer_append(document, element->data, element->size);
	CHECK_OK(kshape_wire_end(document));
	return document;
}

struct kshape_datum scalar(const char *text)
{
	return scalar_from(text, strlen(text));
}

struct kshape_datum next_item(struct kshape_reader *reader)
{
	struct kshape_datum item;

	CHECK_OK(kshape_wire_next(reader, &item));
	return item;
}

struct kshape_reader find_field(const struct kshape_buffer *document, const char *names)
{
	struct kshape_reader reader = kshape_reader(document), path = kshape_reader(wire(names));

	while (path.next != path.end) {
		struct kshape_datum name = next_item(&path);

		CHECK_EQ(next_item(&reader).type, KSHAPE_OBJECT);
		while (!same_datum(next_item(&reader), name))
			if (kshape_wire_skip(&reader))
				fail(HERE, "there is no field \"%s\"", names);
	}
	return reader;
}

struct kshape_datum field(const struct kshape_buffer *document, const char *names)
{
	struct kshape_reader reader = find_field(document, names);

	return next_item(&reader);
}

bool same_datum(struct kshape_datum a, struct kshape_datum b)
{
	if (a.type != b.type || a.len != b.len)
		return false;
	if (a.type == KSHAPE_STRING && a.len > KSHAPE_INLINE_MAX)
		return !memcmp(kshape_as_bytes(&a), kshape_as_bytes(&b), a.len);
	return a.bits == b.bits;
}

static const char *shown(struct kshape_datum datum)
{
	if (datum.type == KSHAPE_STRING && datum.bits)
		return format("%u bytes \"%.*s\"", datum.len, (int)MIN(datum.len, 40),
			      kshape_as_bytes(&datum));
	return format("type %u, bits %#llx, len %u", datum.type, datum.bits, datum.len);
}

void check_datum(struct site site, struct kshape_datum actual, struct kshape_datum expected)
{
	if (!same_datum(actual, expected))
		fail(site, "got %s instead of %s", shown(actual), shown(expected));
}

void check_wire(struct site site, const struct kshape_buffer *actual,
		const struct kshape_buffer *expected)
{
	struct kshape_reader ours = kshape_reader(actual), theirs = kshape_reader(expected);
	struct kshape_datum got, wanted;

	if (actual->size == expected->size && !memcmp(actual->data, expected->data, actual->size))
		return;
	for (size_t i = 0; !kshape_wire_next(&ours, &got); i++)
		if (!kshape_wire_next(&theirs, &wanted) && !same_datum(got, wanted))
			fail(site, "item %zu is %s instead of %s", i, shown(got), shown(wanted));
	fail(site, "the %zu bytes are not the %zu expected", actual->size, expected->size);
}
