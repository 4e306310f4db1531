/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Builds a tree of values from its items in order, out of everyone's sight.  An
 * array or object is made once its contents are known, in its final form.
 */
#ifndef KSHAPE_API_BUILDER_H
#define KSHAPE_API_BUILDER_H

#include "object/shape.h"

/* What the next item is. */
enum kshape_expected {
	KSHAPE_EXPECT_ELEMENT,		/* of an array; or the result itself */
	KSHAPE_EXPECT_FIELD,		/* the value for a new name */
	KSHAPE_EXPECT_NAME,
	KSHAPE_EXPECT_FIELD_AGAIN,	/* the value for a repeated name */
	KSHAPE_EXPECT_KEY,		/* these two are for a container that exists already */
	KSHAPE_EXPECT_VALUE,
};

/* An open container. */
struct kshape_level {
	u32 type;
	u32 base;				/* its first word */
	u32 slot;				/* the word of a repeated name */
	enum kshape_expected outer;		/* what the container itself is */
	u64 key;				/* that waits for its value in @container */
	struct kshape_container *container;	/* a Map, a Set, or an object past its shapes */
	/*
	 * The keys so far are a prefix of this shape.  It stays for the next object at
	 * this depth, so like records cost a comparison for each key, and no lock.
	 */
	struct kshape_shape *guess;
	struct kshape_shape **ending;		/* where to remember this object's, or NULL */
};

struct kshape_builder {
	struct kshape_store *store;
	u32 depth_max;
	struct kshape_limits limits;	/* for the outermost container, if it is a Map */
	enum kshape_expected expected;
	struct kshape_vector levels;	/* the open containers, outermost first */
	struct kshape_vector words;	/* of open arrays and objects; at last, the result */
	/* By the shape at which an object left the guess, the one that it ended in; or NULL. */
	struct kshape_shape **endings;
};

/* Each gives -EBADMSG for an item that cannot come next.  After any error, only finish. */
int kshape_builder_open(struct kshape_builder *builder, u32 type);
int kshape_builder_close(struct kshape_builder *builder);
int __kshape_builder_add(struct kshape_builder *builder, struct kshape_value value);
int __kshape_builder_add_box(struct kshape_builder *builder, u64 box);
u64 kshape_builder_take(struct kshape_builder *builder);
u64 kshape_builder_finish(struct kshape_builder *builder, bool keep);

static inline bool kshape_builder_done(const struct kshape_builder *builder)
{
	return !builder->levels.count && builder->words.count;
}

/* There must be one. */
static __always_inline struct kshape_level *kshape_innermost(struct kshape_builder *builder)
{
	return (struct kshape_level *)builder->levels.items + builder->levels.count - 1;
}

/* Return: Whether @word only had to follow the others, and there was room. */
static __always_inline bool kshape_builder_try_push(struct kshape_builder *builder, u64 word)
{
	if (builder->expected > KSHAPE_EXPECT_FIELD ||
	    unlikely(builder->words.count == builder->words.room))
		return false;
	((u64 *)builder->words.items)[builder->words.count++] = word;
	if (builder->expected == KSHAPE_EXPECT_FIELD)
		builder->expected = KSHAPE_EXPECT_NAME;
	return true;
}

/* Return: Whether @name is the one that the last like object had next. */
static __always_inline bool kshape_builder_try_name(struct kshape_builder *builder,
						    struct kshape_value name)
{
	const struct kshape_level *level = kshape_innermost(builder);
	u32 count = builder->words.count - level->base;

	if (unlikely(name.type != KSHAPE_STRING || count == level->guess->count ||
		     !kshape_shape_has_at(level->guess, count, name)))
		return false;
	builder->expected = KSHAPE_EXPECT_FIELD;
	return true;
}

/* @value is no container, and is copied. */
static __always_inline int kshape_builder_add(struct kshape_builder *builder,
					      struct kshape_value value)
{
	u64 word;

	if (builder->expected == KSHAPE_EXPECT_NAME) {
		if (kshape_builder_try_name(builder, value))
			return 0;
	} else {
		word = kshape_immediate_word(value);
		if (word != KSHAPE_HOLE && kshape_builder_try_push(builder, word))
			return 0;
	}
	return __kshape_builder_add(builder, value);
}

/* Takes over @box, which may be any word, even if it fails. */
static __always_inline int kshape_builder_add_box(struct kshape_builder *builder, u64 box)
{
	return kshape_builder_try_push(builder, box) ? 0 : __kshape_builder_add_box(builder, box);
}

/* Add a word of the store that the caller holds, or after @err drop it. */
static __always_inline int kshape_builder_share(struct kshape_builder *builder, u64 held, int err)
{
	if (kshape_is_overshared(held))
		err = err ?: -EOVERFLOW;
	if (likely(!err))
		return kshape_builder_add_box(builder, held);
	kshape_drop(builder->store, held);
	return err;
}

#endif
