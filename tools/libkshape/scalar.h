/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Scalars as text. */
#ifndef LIBKSHAPE_SCALAR_H
#define LIBKSHAPE_SCALAR_H

#include "libkshape-text.h"
#include "number.h"
#include "scan.h"
#include "wire.h"

void kshape_string_put(struct kshape_buffer *text, const char *bytes, size_t size,
		       unsigned int flags);
void kshape_scalar_put(struct kshape_buffer *text, const struct wire_item *item,
		       unsigned int flags);
int kshape_text_flush(struct kshape_buffer *text, FILE *out);

/*
 * Copy @size bytes, or those before the first that is not ASCII or may need an escape.
 * This reads on towards @limit, and writes up to a block too much.  Return: How many.
 */
static inline size_t copy_plain(char *out, const char *at, size_t size, const char *limit)
{
	for (size_t done = 0; ; done += BLOCK_SIZE) {
		block_t block = block_load(at + done, limit);
		block_t found = (block < ' ') | (block > '~') | (block == '"') | (block == '\\');

		block_store(out + done, block);
		if (size - done <= BLOCK_SIZE && block_none(found, size - done))
			return size;
		if (!block_none(found, BLOCK_SIZE))
			return done + block_first(found);
	}
}

/* Write a scalar that is no string, in NUMBER_TEXT_MAX bytes or fewer.  Return: Its end. */
static inline char *format_word(char *out, const struct wire_item *item)
{
	static const char truths[2][8] = { "false", "true" };

	switch (item->type) {
	case KSHAPE_INT:
		return kshape_int_format(out, (int64_t)item->bits);
	case KSHAPE_UINT:
		return kshape_uint_format(out, item->bits);
	case KSHAPE_DOUBLE:
		return kshape_double_format(out, item->real);
	case KSHAPE_BOOLEAN:
		memcpy(out, truths[!!item->bits], sizeof(*truths));
		return out + strlen("false") - !!item->bits;
	default:
		return stpcpy(out, kshape_type_name(item->type));
	}
}

#endif /* LIBKSHAPE_SCALAR_H */
