// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "api/builder.h"
#include "array/array.h"
#include "object/object.h"
#include "table/write.h"

#define ENDING_BITS	7
#define ENDINGS_BYTES	(sizeof(struct kshape_shape *) << ENDING_BITS)

static u64 *words_of(const struct kshape_builder *builder)
{
	return builder->words.items;
}

static struct kshape_level *levels_of(const struct kshape_builder *builder)
{
	return builder->levels.items;
}

static struct kshape_shape *shape_so_far(struct kshape_builder *builder, struct kshape_level *level)
{
	u32 count = builder->words.count - level->base;

	return count ? kshape_owner(level->guess, count - 1) : builder->store->empty_shape;
}

/* Turn the words of an array or object into its container. */
static int make_container(struct kshape_builder *builder, struct kshape_level *level)
{
	const u64 *words = words_of(builder) + level->base;
	struct kshape_container *container;

	if (level->type == KSHAPE_OBJECT)
		container = kshape_object_from_words(shape_so_far(builder, level), words,
						     KSHAPE_WITHIN_QUOTA);
	else
		container = kshape_array_from_words(builder->store, words,
						    builder->words.count - level->base);
	if (IS_ERR(container))
		return PTR_ERR(container);
	level->container = container;
	builder->words.count = level->base;
	return 0;
}

/* Objects of a few sorts often take turns, so guess how the last to pass this way went on. */
static int recall_ending(struct kshape_builder *builder, struct kshape_level *level)
{
	struct kshape_shape *shape = level->guess, **ending;

	if (!builder->endings) {
		ending = kshape_zalloc_as(builder->store, ENDINGS_BYTES, KSHAPE_WITHIN_QUOTA);
		if (IS_ERR(ending))
			return PTR_ERR(ending);
		builder->endings = ending;
	}
	ending = &builder->endings[hash_64(shape->layout.shape_id, ENDING_BITS)];
	if (*ending && (*ending)->count >= shape->count &&
	    kshape_owner(*ending, shape->count - 1) == shape) {
		level->guess = kshape_shape_hold(*ending);
		kshape_shape_put(shape);
	} else {
		level->ending = ending;
	}
	return 0;
}

static void remember_ending(struct kshape_level *level)
{
	kshape_shape_put(*level->ending);
	*level->ending = kshape_shape_hold(level->guess);
	level->ending = NULL;
}

/* Return: 0, -ENOSPC if the object can have no shape with @name, or an error. */
static int extend_shape(struct kshape_builder *builder, struct kshape_level *level,
			struct kshape_value name)
{
	u32 count = builder->words.count - level->base;
	int offset = kshape_shape_find(level->guess, count, name);
	bool strays = count < level->guess->count;
	struct kshape_shape *shape;

	if (offset >= 0) {
		level->slot = level->base + offset;
		builder->expected = KSHAPE_EXPECT_FIELD_AGAIN;
		return 0;
	}
	shape = kshape_shape_add(shape_so_far(builder, level), name);
	if (IS_ERR(shape))
		return PTR_ERR(shape);
	kshape_shape_put(level->guess);
	level->guess = shape;
	builder->expected = KSHAPE_EXPECT_FIELD;
	return strays ? recall_ending(builder, level) : 0;
}

static bool wants_name(struct kshape_builder *builder)
{
	return builder->expected == KSHAPE_EXPECT_NAME ||
	       (builder->expected == KSHAPE_EXPECT_KEY &&
		kshape_innermost(builder)->type == KSHAPE_OBJECT);
}

static int add_name(struct kshape_builder *builder, struct kshape_value name)
{
	struct kshape_level *level = kshape_innermost(builder);
	int err;

	if (name.type != KSHAPE_STRING)
		return -EBADMSG;
	if (likely(!level->container)) {
		err = extend_shape(builder, level, name);
		if (likely(err != -ENOSPC))
			return err;
		err = make_container(builder, level);
		if (err)
			return err;
	}
	builder->expected = KSHAPE_EXPECT_VALUE;
	return kshape_pack(builder->store, name, &level->key);
}

/* Takes over @word, even if it fails. */
static int add_to_map(struct kshape_map *map, u64 key_word, u64 word)
{
	struct kshape_map_write write = { .key = kshape_unpack(key_word), .word = word };

	if (!kshape_lender(write.key) && kshape_map_try_store(map, write.key, &word)) {
		kshape_retire(map->store, word);
		return 0;
	}
	/* The entry can have the very box that its key has waited in. */
	if (kshape_is_long_string(write.key) && write.key.len <= KSHAPE_KEY_MAX &&
	    !kshape_word_share(key_word, 1))
		write.key_cell = key_word;
	return kshape_map_write(map, &write);
}

static int add_to_container(struct kshape_builder *builder, struct kshape_level *level, u64 word)
{
	int err;

	if (builder->expected == KSHAPE_EXPECT_KEY) {
		level->key = word;
		builder->expected = KSHAPE_EXPECT_VALUE;
		if (level->type != KSHAPE_SET)
			return 0;
		word = kshape_oddball_word(kshape_bool(true));
	}
	if (level->type == KSHAPE_OBJECT) {
		struct kshape_write write = { kshape_unpack(level->key), word };

		err = kshape_object_write(builder->store, kshape_as_object(level->container),
					  &write);
	} else {
		err = add_to_map(kshape_as_map(level->container), level->key, word);
	}
	kshape_drop(builder->store, level->key);
	level->key = KSHAPE_HOLE;
	builder->expected = KSHAPE_EXPECT_KEY;
	return err;
}

/* Takes over @word, even if it fails.  It is no property name. */
static int add_word(struct kshape_builder *builder, u64 word)
{
	u64 *slot;
	int err;

	if (builder->expected >= KSHAPE_EXPECT_KEY)
		return add_to_container(builder, kshape_innermost(builder), word);
	if (builder->expected == KSHAPE_EXPECT_FIELD_AGAIN) {
		/* A repeated name keeps its first place and its last value. */
		slot = &words_of(builder)[kshape_innermost(builder)->slot];
		kshape_drop(builder->store, *slot);
		*slot = word;
		builder->expected = KSHAPE_EXPECT_NAME;
		return 0;
	}
	while (!kshape_builder_try_push(builder, word)) {
		err = kshape_vector_grow(builder->store, &builder->words, sizeof(word),
					 KSHAPE_WITHIN_QUOTA);
		if (err) {
			kshape_drop(builder->store, word);
			return err;
		}
	}
	return 0;
}

/* The rest of kshape_builder_add(). */
int __kshape_builder_add(struct kshape_builder *builder, struct kshape_value value)
{
	u64 word;

	if (wants_name(builder))
		return add_name(builder, value);
	return kshape_pack(builder->store, value, &word) ?: add_word(builder, word);
}

/* The rest of kshape_builder_add_box(). */
int __kshape_builder_add_box(struct kshape_builder *builder, u64 box)
{
	int err;

	if (!wants_name(builder))
		return add_word(builder, box);
	err = add_name(builder, kshape_unpack(box));
	kshape_drop(builder->store, box);
	return err;
}

int kshape_builder_open(struct kshape_builder *builder, u32 type)
{
	struct kshape_container *container = NULL;
	struct kshape_level *level;

	if (wants_name(builder))
		return -EBADMSG;
	if (builder->levels.count == builder->depth_max)
		return -ELOOP;
	if (builder->levels.count == builder->levels.room) {
		int err = kshape_vector_grow(builder->store, &builder->levels, sizeof(*level),
					     KSHAPE_WITHIN_QUOTA);

		if (err)
			return err;
	}
	if (type == KSHAPE_MAP || type == KSHAPE_SET) {
		container = kshape_map_new(builder->store, type,
					   type == KSHAPE_MAP && !builder->levels.count ?
					   &builder->limits : NULL, KSHAPE_WITHIN_QUOTA);
		if (IS_ERR(container))
			return PTR_ERR(container);
	}

	level = &levels_of(builder)[builder->levels.count++];
	level->type = type;
	level->base = builder->words.count;
	level->container = container;
	level->outer = builder->expected;
	builder->expected = container ? KSHAPE_EXPECT_KEY :
			    type == KSHAPE_OBJECT ? KSHAPE_EXPECT_NAME : KSHAPE_EXPECT_ELEMENT;
	if (type == KSHAPE_OBJECT && !level->guess)
		level->guess = kshape_shape_hold(builder->store->empty_shape);
	return 0;
}

int kshape_builder_close(struct kshape_builder *builder)
{
	struct kshape_level *level;
	u64 word;
	int err;

	if (!builder->levels.count ||
	    (builder->expected != KSHAPE_EXPECT_ELEMENT &&
	     builder->expected != KSHAPE_EXPECT_NAME && builder->expected != KSHAPE_EXPECT_KEY))
		return -EBADMSG;
	level = kshape_innermost(builder);
	if (unlikely(level->ending))
		remember_ending(level);
	if (!level->container) {
		err = make_container(builder, level);
		if (err)
			return err;
	}
	word = kshape_cell_word(&level->container->cell);
	level->container = NULL;
	builder->levels.count--;
	builder->expected = level->outer;
	return add_word(builder, word);
}

/* Once it is done.  Return: The word that it built.  It can then build another. */
u64 kshape_builder_take(struct kshape_builder *builder)
{
	return words_of(builder)[--builder->words.count];
}

/* Free the builder.  Return: With @keep, the word that it built; else the hole. */
u64 kshape_builder_finish(struct kshape_builder *builder, bool keep)
{
	u64 result = keep ? kshape_builder_take(builder) : KSHAPE_HOLE;
	struct kshape_store *store = builder->store;
	u32 i;

	for (i = 0; i < builder->words.count; i++) {
		kshape_drop(store, words_of(builder)[i]);
		cond_resched();
	}
	for (i = 0; i < builder->levels.room; i++) {
		kshape_drop(store, levels_of(builder)[i].key);
		kshape_drop_container(store, levels_of(builder)[i].container);
		kshape_shape_put(levels_of(builder)[i].guess);
	}
	for (i = 0; builder->endings && i < BIT(ENDING_BITS); i++)
		kshape_shape_put(builder->endings[i]);
	kshape_free(store, builder->endings, ENDINGS_BYTES);
	kshape_vector_free(store, &builder->words, sizeof(u64));
	kshape_vector_free(store, &builder->levels, sizeof(struct kshape_level));
	return result;
}
