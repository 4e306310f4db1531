// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "dev/load.h"

#define WINDOW_BYTES (16ULL << 10)

int kshape_source_open(struct kshape_source *source, const void __user *items, u64 size)
{
	u8 *window = kvmalloc(min(size, WINDOW_BYTES), KSHAPE_GFP);

	*source = (struct kshape_source){ items, size, window, window, window };
	return window ? 0 : -ENOMEM;
}

/* Return: @err, or -EBADMSG if there is none but some items are unread. */
int kshape_source_close(struct kshape_source *source, int err)
{
	bool unread = source->at != source->end || source->rest_size;

	kvfree(source->window);
	return err ?: unread ? -EBADMSG : 0;
}

static int take(struct kshape_source *source, void *to, u32 size)
{
	if (copy_from_user(to, source->rest, size))
		return -EFAULT;
	source->rest += size;
	source->rest_size -= size;
	return kshape_yield();
}

int kshape_source_refill(struct kshape_source *source)
{
	u32 kept = source->end - source->at;
	u32 size = min(source->rest_size, WINDOW_BYTES - kept);

	memmove(source->window, source->at, kept);
	source->at = source->window;
	source->end = source->window + kept + size;
	return take(source, source->window + kept, size);
}

/* A string that runs past the window goes straight into its box. */
static int take_long_string(struct kshape_source *source, struct kshape_store *store, u64 *word)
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
	string = kshape_string_alloc(store, len, KSHAPE_WITHIN_QUOTA);
	if (IS_ERR(string))
		return PTR_ERR(string);
	memcpy(string->bytes, source->at + 5, kept);
	source->at = source->end;
	err = take(source, string->bytes + kept, len - kept);
	if (err)
		kshape_box_put(store, &string->cell);
	else
		*word = kshape_cell_word(&string->cell);
	return err;
}

/* Read an item that is no container, as a word of its own. */
int kshape_source_scalar(struct kshape_source *source, struct kshape_store *store, u64 *word)
{
	struct kshape_value value;
	const u8 *next = kshape_wire_decode(source->at, source->end, &value);

	if (!next)
		return take_long_string(source, store, word);
	source->at = next;
	return kshape_pack(store, value, word);
}

static noinline int load_long_string(struct kshape_source *source, struct kshape_builder *builder)
{
	u64 word;

	return take_long_string(source, builder->store, &word) ?:
	       kshape_builder_add_box(builder, word);
}

static __always_inline int load_item(struct kshape_source *source, struct kshape_builder *builder)
{
	struct kshape_value value;
	u8 tag = *source->at;
	const u8 *next;

	if (tag == KSHAPE_WIRE_END) {
		source->at++;
		return kshape_builder_close(builder);
	}
	if (tag >= KSHAPE_WIRE_MAP && tag <= KSHAPE_WIRE_OBJECT) {
		source->at++;
		return kshape_builder_open(builder, tag - KSHAPE_WIRE_MAP + KSHAPE_MAP);
	}
	next = __kshape_wire_decode(source->at, source->end, &value);
	if (unlikely(!next))
		return load_long_string(source, builder);
	source->at = next;
	return kshape_builder_add(builder, value);
}

int kshape_source_item(struct kshape_source *source, struct kshape_builder *builder)
{
	return load_item(source, builder);
}

/* Build the value that a document holds, as *@word, or else leave nothing behind. */
int kshape_load(struct kshape_builder *builder, const void __user *document, u32 size, u64 *word)
{
	struct kshape_source source;
	int err = kshape_source_open(&source, document, size);

	while (!err && !kshape_builder_done(builder)) {
		err = kshape_source_peek(&source);
		if (err >= 0)
			err = load_item(&source, builder);
	}
	err = kshape_source_close(&source, err);
	*word = kshape_builder_finish(builder, !err);
	return err;
}
