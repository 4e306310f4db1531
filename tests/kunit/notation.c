// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <kshape/array.h>

#include "notation.h"
#include "samples.h"

#define TEXT_MAX 256

/* By type, from KSHAPE_MAP. */
static const char openers[] = "<([{", closers[] = ">)]}";

static const struct named {
	const char *name;
	u32 type;
	u64 bits;
} named[] = {
	{ "_", KSHAPE_ABSENT },
	{ "undefined", KSHAPE_UNDEFINED },
	{ "null", KSHAPE_NULL },
	{ "false", KSHAPE_BOOLEAN, 0 },
	{ "true", KSHAPE_BOOLEAN, 1 },
	{ "-0", KSHAPE_DOUBLE, BITS_MINUS_ZERO },
	{ "0.5", KSHAPE_DOUBLE, BITS_HALF },
	{ "-0.5", KSHAPE_DOUBLE, BITS_HALF | BITS_MINUS_ZERO },
	{ "-1.5", KSHAPE_DOUBLE, 0xbff8000000000000 },
	{ "5e-324", KSHAPE_DOUBLE, 1 },
	{ "2^64", KSHAPE_DOUBLE, 0x43f0000000000000 },
	{ "-1e19", KSHAPE_DOUBLE, 0xc3e158e460913d00 },
	{ "Infinity", KSHAPE_DOUBLE, 0x7ff0000000000000 },
	{ "-Infinity", KSHAPE_DOUBLE, 0xfff0000000000000 },
	{ "NaN", KSHAPE_DOUBLE, BITS_NAN },
};

struct kshape_value next_word(const char **text)
{
	const char *start = skip_spaces(*text);

	*text = start + (strcspn(start, " ;<([{>)]}") ?: !!*start);
	return kshape_string(start, *text - start);
}

struct kshape_value scalar_for(struct kshape_value word)
{
	const struct named *constant;
	char digits[24] = {};
	u64 bits;

	for (constant = named; constant < named + ARRAY_SIZE(named); constant++)
		if (kshape_equal(word, kshape_text(constant->name)))
			return __kshape_value(constant->type, constant->bits);
	if (word.len && *kshape_bytes(&word) == '\'')
		return kshape_string(kshape_bytes(&word) + 1, word.len - 1);
	memcpy(digits, kshape_bytes(&word), min_t(size_t, word.len, sizeof(digits) - 1));
	if (!kstrtou64(digits, 10, &bits))
		return kshape_uint(bits);
	return kstrtos64(digits, 10, (s64 *)&bits) ? word : kshape_int(bits);
}

static struct kshape_value parse(struct kunit *test, const char **text)
{
	struct kshape_value word = next_word(text), key;
	const char *opener = word.len == 1 ? strchr(openers, word.chars[0]) : NULL;
	struct kshape_container *container;
	u32 type, length = 0;

	KUNIT_ASSERT_GT(test, word.len, 0);
	if (!opener)
		return scalar_for(word);
	type = KSHAPE_MAP + (opener - openers);
	container = new_container(test, type);
	while (*skip_spaces(*text) != closers[opener - openers]) {
		key = type == KSHAPE_ARRAY ? kshape_int(length++) : parse(test, text);
		word = type == KSHAPE_SET ? kshape_bool(true) : parse(test, text);
		if (kshape_is_absent(word))
			KUNIT_ASSERT_EQ(test, kshape_array_set_length(container, length), 0);
		else
			must_set(test, container, key, word);
	}
	next_word(text);
	return kshape_ref(container);
}

struct kshape_value value_for(struct kunit *test, const char *text)
{
	return parse(test, &text);
}

static void write_scalar(struct seq_buf *out, struct kshape_value value)
{
	const struct named *constant = named;

	while (constant < named + ARRAY_SIZE(named) &&
	       (constant->type != value.type || constant->bits != value.bits))
		constant++;
	if (constant < named + ARRAY_SIZE(named))
		seq_buf_printf(out, "%s", constant->name);
	else if (value.type == KSHAPE_STRING)
		seq_buf_printf(out, "%s%.*s",
			       value.len && scalar_for(value).type == KSHAPE_STRING ? "" : "'",
			       value.len, kshape_bytes(&value));
	else
		seq_buf_printf(out, value.type == KSHAPE_INT ? "%lld" :
			       value.type == KSHAPE_UINT ? "%llu" : "double:%llx", value.bits);
}

void write_value(struct seq_buf *out, struct kshape_value value)
{
	struct kshape_container *container = kshape_to_container(value);
	struct kshape_cursor cursor = {};
	struct kshape_entry entry;
	u32 i;

	if (!container)
		return write_scalar(out, value);
	seq_buf_printf(out, "%c", openers[value.type - KSHAPE_MAP]);
	for (i = 0; i < size_of(container) && !seq_buf_has_overflowed(out); i++) {
		if (i)
			seq_buf_printf(out, " ");
		if (value.type == KSHAPE_ARRAY) {
			write_value(out, lookup(container, kshape_int(i)));
		} else if (read_some(container, &cursor, &entry, 1)) {
			write_value(out, entry.key);
			if (value.type == KSHAPE_SET)
				continue;
			seq_buf_printf(out, " ");
			write_value(out, entry.value);
		}
	}
	seq_buf_printf(out, "%c", closers[value.type - KSHAPE_MAP]);
}

const char *text_of(struct kunit *test, struct kshape_value value)
{
	struct seq_buf out;

	seq_buf_init(&out, new_zeros(test, TEXT_MAX, 1), TEXT_MAX);
	write_value(&out, value);
	return seq_buf_str(&out);
}
