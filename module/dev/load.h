/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Reads a caller's items through a window, each byte once, and feeds a builder. */
#ifndef KSHAPE_DEV_LOAD_H
#define KSHAPE_DEV_LOAD_H

#include "api/builder.h"
#include "api/wire.h"

/* Every item but a KSHAPE_WIRE_STRING32 fits in this. */
#define KSHAPE_ITEM_BYTES (KSHAPE_WIRE_HEAD_MAX + U8_MAX)

struct kshape_source {
	const u8 __user *rest;	/* what has not been copied */
	u64 rest_size;
	u8 *window;
	const u8 *at;
	const u8 *end;
};

int kshape_source_open(struct kshape_source *source, const void __user *items, u64 size);
int kshape_source_close(struct kshape_source *source, int err);
int kshape_source_refill(struct kshape_source *source);
int kshape_source_scalar(struct kshape_source *source, struct kshape_store *store, u64 *word);
int kshape_source_item(struct kshape_source *source, struct kshape_builder *builder);
int kshape_load(struct kshape_builder *builder, const void __user *document, u32 size, u64 *word);

/* Call this before reading each item.  Return: Its tag, or an error. */
static __always_inline int kshape_source_peek(struct kshape_source *source)
{
	int err = 0;

	if (unlikely(source->end - source->at < KSHAPE_ITEM_BYTES && source->rest_size))
		err = kshape_source_refill(source);
	return err ?: source->at == source->end ? -EBADMSG : *source->at;
}

#endif
