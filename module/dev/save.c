// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Writing a store's image.  Writers are paused meanwhile, so it goes to memory and not to a
 * process.  What is shared, deep or more than a document can express gets a number where it is
 * first met, and a record later.  The rest is nested in place, and restores as fast as it loads.
 */
#include <linux/slab.h>

#include "core/attention.h"
#include "dev/image.h"
#include "dev/op.h"
#include "table/map.h"

/* Strings over this are numbered, so that one that is shared is not written many times. */
#define REPEATED_MAX	255
/* No two numbered cells are closer than this power of two. */
#define CELL_BITS	5

struct save {
	struct kshape_store *store;
	struct kshape_image *image;
	u64 now;
	struct xarray cells;		/* by number, held */
	struct xarray numbers;		/* by address */
	unsigned long numbered;
	unsigned int depth;
	struct kshape_entry scratch[KSHAPE_PROPERTIES_MAX];
	struct kshape_survey open[KSHAPE_IMAGE_DEPTH + 1];	/* each holds its container */
};

static void fail(struct save *save, int err)
{
	save->image->err = save->image->err ?: err;
}

/* Takes over @container. */
static void open_container(struct save *save, struct kshape_container *container, bool has_record)
{
	fail(save, kshape_survey_begin(&save->open[save->depth++], container, has_record));
}

/* Takes over @word. */
static void give_number(struct save *save, u64 word)
{
	int err = xa_insert(&save->cells, save->numbered, kshape_word_cell(word), KSHAPE_GFP);

	if (err)
		kshape_drop(save->store, word);
	else
		err = xa_insert(&save->numbers, word >> CELL_BITS, xa_mk_value(save->numbered++),
				KSHAPE_GFP);
	fail(save, err);
}

static void put_new(struct kshape_image *image, struct kshape_value value)
{
	struct kshape_limits limits = kshape_limits_of(value);
	struct kshape_array_info info;
	bool typed = !kshape_array_info(value.container, &info) && kshape_is_typed(info.kind);

	kshape_image_put_tag(image, KSHAPE_WIRE_NEW);
	kshape_image_put(image, kshape_int(value.type));
	kshape_image_put(image, kshape_int(typed ? info.kind : limits.max_entries));
	kshape_image_put(image, kshape_int(typed ? info.length : limits.ttl_ns));
}

/* Return: Whether @word has a number already, which is then written. */
static bool put_known(struct save *save, u64 word)
{
	void *number = xa_load(&save->numbers, word >> CELL_BITS);

	if (!number)
		return false;
	kshape_image_put_tag(save->image, KSHAPE_WIRE_REF);
	kshape_image_put(save->image, kshape_int(xa_to_value(number)));
	return true;
}

/* Takes over what lends @item. */
static void put_item(struct save *save, struct kshape_value item)
{
	struct kshape_container *container = kshape_to_container(item);
	u64 word = kshape_lender(item);

	if (!container && item.len <= REPEATED_MAX) {
		if (item.type == KSHAPE_SKIP) {
			kshape_image_put_tag(save->image, KSHAPE_WIRE_SKIP);
			item = kshape_int(item.bits);
		}
		kshape_image_put(save->image, item);
		kshape_drop(save->store, word);
	} else if (put_known(save, word)) {
		kshape_drop(save->store, word);
	} else if (!container) {
		kshape_image_put_tag(save->image, KSHAPE_WIRE_SHARED);
		kshape_image_put(save->image, item);
		give_number(save, word);
	} else if (kshape_needs_record(save->store, container) ||
		   save->depth >= KSHAPE_IMAGE_DEPTH ||
		   refcount_read(&container->cell.refs) > 2) {	/* its holder's, and ours */
		put_new(save->image, item);
		give_number(save, word);
	} else {
		kshape_image_put(save->image, item);
		open_container(save, container, false);
	}
}

/* Write the rest of the open containers; after an error, only let go of them. */
static void close_containers(struct save *save)
{
	while (save->depth) {
		struct kshape_survey *top = &save->open[save->depth - 1];

		if (top->taken < top->count && save->image->err) {
			kshape_drop(save->store, kshape_lender(top->items[top->taken++]));
		} else if (top->taken < top->count) {
			put_item(save, top->items[top->taken++]);
		} else if (top->done || save->image->err) {
			kshape_drop_container(save->store, top->container);
			save->depth--;
		} else {
			kshape_survey_next(top, save->store, save->scratch, save->now);
			fail(save, kshape_yield());
		}
	}
}

static void write_image(struct save *save)
{
	struct kshape_container *container;
	struct kshape_value root;
	unsigned long number;

	rcu_read_lock();
	root = kshape_root(save->store);
	kshape_word_hold(kshape_lender(root));
	rcu_read_unlock();
	if (kshape_is_absent(root))
		return fail(save, -ESTALE);
	save->now = kshape_now();
	put_item(save, root);
	close_containers(save);

	for (number = 0; number < save->numbered && !save->image->err; number++) {
		container = xa_load(&save->cells, number);
		if (kshape_is_box(&container->cell))
			continue;
		open_container(save, kshape_hold(container), true);
		close_containers(save);
	}
}

static void forget_numbers(struct save *save)
{
	unsigned long number;

	/* One at a time: xa_destroy() would free a large tree with interrupts off. */
	for (number = 0; number < save->numbered; number++) {
		u64 word = (unsigned long)xa_erase(&save->cells, number);

		xa_erase(&save->numbers, word >> CELL_BITS);
		kshape_drop(save->store, word);
		cond_resched();
	}
	xa_destroy(&save->cells);
	xa_destroy(&save->numbers);
}

int kshape_op_save(struct kshape_request *request)
{
	struct save *save = kvmalloc(sizeof(*save), KSHAPE_GFP);
	struct kshape_image *image = save ? kshape_image_create() : NULL;

	if (!image) {
		kvfree(save);
		return -ENOMEM;
	}
	memset(save, 0, offsetof(struct save, scratch));
	save->store = request->client->store;
	save->image = image;
	xa_init_flags(&save->cells, XA_FLAGS_ACCOUNT);
	xa_init_flags(&save->numbers, XA_FLAGS_ACCOUNT);

	image->err = image->err ?: kshape_pause(save->store);
	if (!image->err) {
		write_image(save);
		kshape_resume(save->store);
	}
	forget_numbers(save);
	kvfree(save);
	return kshape_reply_file(request, kshape_stream_file(kshape_image_finish(image)));
}
