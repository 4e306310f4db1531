// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reads a caller's document through a window, each byte once, and feeds a builder. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "api/builder.h"
#include "api/wire.h"
#include "dev/op.h"

#define WINDOW_BYTES	(16U << 10)
/* Every item but a KSHAPE_WIRE_STRING32 fits in this. */
#define ITEM_BYTES	(KSHAPE_WIRE_HEAD_MAX + U8_MAX)

struct source {
	const u8 __user *rest;	/* what has not been copied */
	u32 rest_size;
	u8 *window;
	const u8 *at;
	const u8 *end;
};

static int take(struct source *source, void *to, u32 size)
{
	if (copy_from_user(to, source->rest, size))
		return -EFAULT;
	source->rest += size;
	source->rest_size -= size;
	return kshape_yield();
}

static int refill(struct source *source)
{
	u32 kept = source->end - source->at;
	u32 size = min(source->rest_size, WINDOW_BYTES - kept);

	memmove(source->window, source->at, kept);
	source->at = source->window;
	source->end = source->window + kept + size;
	return take(source, source->window + kept, size);
}

/* A string that runs past the window goes straight into its box. */
static int load_long_string(struct source *source, struct kshape_builder *builder)
{
	u32 kept = source->end - source->at, len;
	struct kshape_string *string;
	int err;

	if (*source->at != KSHAPE_WIRE_STRING32 || kept < 5)
		return -EBADMSG;
	len = kshape_wire_get(source->at + 1, 4);
	kept -= 5;
	if (len - kept > source->rest_size)
		return -EBADMSG;
	string = kshape_string_alloc(builder->store, len);
	if (IS_ERR(string))
		return PTR_ERR(string);
	memcpy(string->bytes, source->at + 5, kept);
	source->at = source->end;
	err = take(source, string->bytes + kept, len - kept);
	if (!err)
		return kshape_builder_add_box(builder, kshape_cell_word(&string->cell));
	kshape_box_put(builder->store, &string->cell);
	return err;
}

static int load_item(struct source *source, struct kshape_builder *builder)
{
	struct kshape_value value;
	const u8 *next;
	u8 tag;

	if (source->at == source->end)
		return -EBADMSG;
	tag = *source->at;
	if (tag == KSHAPE_WIRE_END) {
		source->at++;
		return kshape_builder_close(builder);
	}
	if (tag >= KSHAPE_WIRE_MAP && tag <= KSHAPE_WIRE_OBJECT) {
		source->at++;
		return kshape_builder_open(builder, tag - KSHAPE_WIRE_MAP + KSHAPE_MAP);
	}
	next = kshape_wire_decode(source->at, source->end, &value);
	if (!next)
		return load_long_string(source, builder);
	source->at = next;
	return kshape_builder_add(builder, value);
}

/* Build the value that a document holds, as *@word, or else leave nothing behind. */
int kshape_load(struct kshape_store *store, const void __user *document, u32 size, u32 depth_max,
		u64 *word)
{
	struct kshape_builder builder = { .store = store, .depth_max = depth_max };
	struct source source = { .rest = document, .rest_size = size };
	int err = 0;

	source.window = kvmalloc(min(size, WINDOW_BYTES), GFP_KERNEL_ACCOUNT);
	if (!source.window)
		return -ENOMEM;
	source.at = source.window;
	source.end = source.window;
	while (!err && !kshape_builder_done(&builder)) {
		if (unlikely(source.end - source.at < ITEM_BYTES && source.rest_size))
			err = refill(&source);
		else
			err = load_item(&source, &builder);
	}
	if (!err && (source.at != source.end || source.rest_size))
		err = -EBADMSG;
	kvfree(source.window);
	*word = kshape_builder_finish(&builder, !err);
	return err;
}
