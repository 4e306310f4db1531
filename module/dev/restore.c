// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Reading a store's image.  It is built aside, by the calls that any writer has, so no image
 * can make what those could not.  One store then makes it the root.
 */
#include <kshape/object.h>

#include "core/parcel.h"
#include "dev/image.h"
#include "dev/load.h"
#include "dev/op.h"
#include "table/write.h"

struct restore {
	struct kshape_store *store;
	struct kshape_source source;
	struct kshape_builder builder;
	struct kshape_vector numbered;		/* words, held */
	u64 age;
	u64 start;
};

static u64 *numbered_words(const struct restore *restore)
{
	return restore->numbered.items;
}

static int read_number(struct restore *restore, u64 most, u64 *number)
{
	struct kshape_source *source = &restore->source;
	int tag = kshape_source_peek(source);
	struct kshape_value value;
	const u8 *next;

	if (tag < 0)
		return tag;
	next = kshape_wire_decode(source->at, source->end, &value);
	if (!next || value.type != KSHAPE_INT || value.bits > most)
		return -EBADMSG;
	source->at = next;
	*number = value.bits;
	return 0;
}

/* Return: 1 if the next item has @tag, which is then passed; 0; or an error. */
static int accept(struct restore *restore, u8 tag)
{
	int next = kshape_source_peek(&restore->source);

	restore->source.at += next == tag;
	return next < 0 ? next : next == tag;
}

static int read_new(struct restore *restore, u64 *word)
{
	struct kshape_container *container;
	u64 type, a, b;
	int err = read_number(restore, KSHAPE_TYPES, &type) ?: read_number(restore, U32_MAX, &a) ?:
		  read_number(restore, S64_MAX, &b);

	if (err)
		return err;
	if (type == KSHAPE_MAP)
		container = kshape_cache_new(restore->store, &(struct kshape_limits){ a, b });
	else if (type == KSHAPE_ARRAY && a)
		container = kshape_typed_array_new(restore->store, a, b);
	else
		container = a || b ? ERR_PTR(-EBADMSG) : kshape_new(restore->store, type);
	*word = (unsigned long)container;
	return PTR_ERR_OR_ZERO(container);
}

static int read_shared(struct restore *restore, u64 *word)
{
	int tag = kshape_source_peek(&restore->source);

	if (tag != KSHAPE_WIRE_STRING8 && tag != KSHAPE_WIRE_STRING32)
		return tag < 0 ? tag : -EBADMSG;
	return kshape_source_scalar(&restore->source, restore->store, word);
}

/* For an item with one of the image's own tags, which has been passed. */
static int read_numbered(struct restore *restore, u8 tag)
{
	struct kshape_vector *numbered = &restore->numbered;
	u64 number = numbered->count, word;
	int err = 0;

	if (tag == KSHAPE_WIRE_REF) {
		err = number ? read_number(restore, number - 1, &number) : -EBADMSG;
	} else {
		if (numbered->count == numbered->room)
			err = kshape_vector_grow(restore->store, numbered, sizeof(word),
						 KSHAPE_WITHIN_QUOTA);
		err = err ?: tag == KSHAPE_WIRE_NEW ? read_new(restore, &word) :
						      read_shared(restore, &word);
		if (!err)
			numbered_words(restore)[numbered->count++] = word;
	}
	if (err)
		return err;
	word = numbered_words(restore)[array_index_nospec(number, (u64)numbered->count)];
	return kshape_word_share(word, 1) ?: kshape_builder_add_box(&restore->builder, word);
}

/* If it fails, *@word is left alone. */
static int read_value(struct restore *restore, u64 *word)
{
	int ret = 0;

	while (!ret && !kshape_builder_done(&restore->builder)) {
		ret = kshape_source_peek(&restore->source);
		if (ret >= KSHAPE_WIRE_NEW && ret <= KSHAPE_WIRE_REF) {
			restore->source.at++;
			ret = read_numbered(restore, ret) ?: kshape_yield();
		} else if (ret >= 0) {
			ret = kshape_source_item(&restore->source, &restore->builder);
		}
	}
	if (!ret)
		*word = kshape_builder_take(&restore->builder);
	return ret;
}

static struct kshape_value stored(u64 word)
{
	return kshape_share_box(kshape_unpack(word));
}

static int add_timed(struct restore *restore, struct kshape_map *map, const u64 words[2])
{
	struct kshape_map_write write = { .key = kshape_unpack(words[0]) };
	u64 age = restore->age + (kshape_now() - restore->start), left;
	int err = read_number(restore, S64_MAX, &left);

	if (err || left <= age)
		return err;
	write.lifetime = left - age;
	return kshape_map_set_any(map, &write, stored(words[1]));
}

/* *@index is an array's next.  The caller drops @words. */
static int read_entry(struct restore *restore, struct kshape_container *container, u64 *index,
		      u64 words[2])
{
	u32 type = kshape_type(container);
	u64 number;
	int ret;

	if (type == KSHAPE_ARRAY) {
		ret = accept(restore, KSHAPE_WIRE_SKIP);
		if (!ret)
			return read_value(restore, &words[0]) ?:
			       kshape_set(container, kshape_int((*index)++), stored(words[0]));
		ret = min(ret, 0) ?: read_number(restore, KSHAPE_LENGTH_MAX - *index, &number);
		*index += ret ? 0 : number;
		return ret;
	}
	ret = read_value(restore, &words[0]);
	if (type == KSHAPE_SET || type == KSHAPE_WEAKSET)
		return ret ?: kshape_push(container, kshape_unpack(words[0]));
	ret = ret ?: read_value(restore, &words[1]);
	if (ret)
		return ret;
	if (type == KSHAPE_OBJECT)
		return read_number(restore, KSHAPE_ATTRIBUTES, &number) ?:
		       kshape_object_define(container, kshape_unpack(words[0]), stored(words[1]),
					    number);
	if (kshape_map_limits(container).ttl_ns)
		return add_timed(restore, kshape_as_map(container), words);
	return kshape_set(container, kshape_unpack(words[0]), stored(words[1]));
}

static int read_prototype(struct restore *restore, struct kshape_container *object)
{
	struct kshape_value prototype;
	u64 word;
	int err = read_value(restore, &word);

	if (err)
		return err;
	prototype = kshape_unpack(word);
	if (prototype.type == KSHAPE_OBJECT)
		err = kshape_object_set_prototype(object, prototype.container);
	else if (prototype.type != KSHAPE_NULL)
		err = -EBADMSG;
	kshape_drop(restore->store, word);
	return err;
}

/* Setting the length would allocate every hole, but a distant store makes a dictionary. */
static int end_in_holes(struct kshape_container *array, u64 length)
{
	return kshape_set(array, kshape_int(length - 1), kshape_int(0)) ?:
	       kshape_delete(array, kshape_int(length - 1));
}

static int read_body(struct restore *restore, struct kshape_container *container)
{
	int ret = kshape_is_object(container) ? read_prototype(restore, container) : 0;
	struct kshape_array_info info;
	u64 index = 0;

	while (!ret && !(ret = accept(restore, KSHAPE_WIRE_END))) {
		u64 words[2] = {};

		ret = read_entry(restore, container, &index, words) ?: kshape_yield();
		kshape_drop(restore->store, words[0]);
		kshape_drop(restore->store, words[1]);
	}
	if (ret < 0 || kshape_array_info(container, &info))
		return min(ret, 0);
	ret = index == info.length ? 0 : end_in_holes(container, index);
	kshape_array_fit(kshape_as_array(container));
	return ret;
}

static int read_parcel(struct restore *restore, struct kshape_container *source)
{
	struct kshape_store *store = restore->store;
	struct kshape_value parcel;
	u64 word;
	int err = read_value(restore, &word);

	if (err)
		return err;
	parcel = kshape_unpack(word);
	if (parcel.type < KSHAPE_MAP || parcel.type > KSHAPE_ARRAY)
		err = -EBADMSG;
	err = err ?: kshape_note_link(store, source, parcel) ?:
	      kshape_parcel_add(store, source, parcel.container, false, KSHAPE_WITHIN_QUOTA);
	kshape_drop(store, word);
	return err;
}

static int read_record(struct restore *restore, struct kshape_container *container)
{
	u64 integrity;
	int ret = read_body(restore, container) ?: read_number(restore, KSHAPE_FROZEN, &integrity);

	if (!ret && integrity)
		ret = min(kshape_restrict(container, integrity), 0);
	while (!ret && !(ret = accept(restore, KSHAPE_WIRE_END)))
		ret = read_parcel(restore, container);
	return min(ret, 0);
}

/* *@root is the hole until it has been read, and is then the caller's, whatever fails later. */
static int read_image(struct restore *restore, u64 *root)
{
	int err = read_value(restore, root);
	u32 number;

	for (number = 0; number < restore->numbered.count && !err; number++) {
		struct kshape_value value = kshape_unpack(numbered_words(restore)[number]);

		if (kshape_to_container(value))
			err = read_record(restore, value.container);
	}
	err = kshape_source_close(&restore->source, err);
	kshape_builder_finish(&restore->builder, false);
	for (number = 0; number < restore->numbered.count; number++) {
		kshape_drop(restore->store, numbered_words(restore)[number]);
		cond_resched();
	}
	kshape_vector_free(restore->store, &restore->numbered, sizeof(u64));

	/* Any other refusal is of something that no store could have held. */
	if (!err || err == -EDQUOT || err == -EUSERS || err == -ENOMEM || err == -EINTR ||
	    err == -EFAULT)
		return err;
	return -EBADMSG;
}

static struct kshape_stat settled(struct kshape_store *store)
{
	struct kshape_stat stat;

	/* A task that is being killed will not get far. */
	kshape_settle_killable(store);
	kshape_store_stat(store, &stat);
	return stat;
}

/*
 * One restore at a time may pass the quota while it works, provided that its result fits.
 * That is what it has added, and the shapes that were there, any of which it may share.
 */
static int read_with_leeway(struct restore *restore, u64 *root)
{
	struct kshape_store *store = restore->store;
	struct kshape_stat before = settled(store);
	u64 replaced = before.bytes -
		       min(before.bytes, before.shapes * kshape_cost(sizeof(struct kshape_shape)));
	bool has_leeway = before.bytes <= before.max_bytes &&
			  !cmpxchg(&store->restorer, NULL, current);
	int err = read_image(restore, root);

	if (!has_leeway)
		return err;
	WRITE_ONCE(store->restorer, NULL);
	if (!err && atomic64_read(&store->bytes) > before.max_bytes &&
	    settled(store).bytes > size_add(before.max_bytes, replaced))
		err = -EDQUOT;
	return err;
}

int kshape_op_restore(struct kshape_request *request)
{
	const struct kshape_array_op *range = kshape_request_range(request);
	struct kshape_store *store = request->client->store;
	struct restore restore = {
		.store = store,
		.builder = { .store = store, .depth_max = KSHAPE_IMAGE_DEPTH },
		.age = range->start,
		.start = kshape_now(),
	};
	u64 root = KSHAPE_HOLE;
	int err;

	if (range->start < 0 || range->end < 0)
		return -EINVAL;
	err = kshape_source_open(&restore.source, u64_to_user_ptr(range->values), range->end) ?:
	      read_with_leeway(&restore, &root) ?: kshape_set_root(store, stored(root));
	kshape_drop(store, root);
	/* What was built may have cycles, and only the collector frees those. */
	if (err)
		kshape_collect_soon(store);
	return err;
}
