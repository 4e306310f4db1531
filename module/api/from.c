// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arrays made from what other containers hold: Array.from() and Object.keys(). */
#include <kshape/object.h>

#include "api/builder.h"
#include "array/array.h"

/* Entries read in one section. */
#define GROUP_ENTRIES 16U

/* Add a value that was held before its read section ended, or after @err let it go. */
static __always_inline int add_held(struct kshape_builder *builder, struct kshape_value value,
				    int err)
{
	u64 lender = kshape_lender(value);

	if (lender != KSHAPE_HOLE || err)
		return kshape_builder_share(builder, lender, err);
	return kshape_builder_add(builder, kshape_is_absent(value) ? kshape_undefined() : value);
}

static int add_pair(struct kshape_builder *builder, const struct kshape_entry *entry, int err)
{
	err = add_held(builder, entry->key, err ?: kshape_builder_open(builder, KSHAPE_ARRAY));
	return add_held(builder, entry->value, err) ?: kshape_builder_close(builder);
}

static int add_entries(struct kshape_builder *builder, struct kshape_container *source)
{
	bool pairs = kshape_type(source) == KSHAPE_MAP;
	struct kshape_entry entries[GROUP_ENTRIES];
	struct kshape_cursor cursor = {};
	unsigned int count, i;
	int err = 0;

	while (!err && !kshape_cursor_done(&cursor)) {
		rcu_read_lock();
		count = kshape_read(source, &cursor, entries, GROUP_ENTRIES);
		for (i = 0; i < count; i++) {
			kshape_word_hold(kshape_lender(entries[i].key));
			kshape_word_hold(pairs ? kshape_lender(entries[i].value) : KSHAPE_HOLE);
		}
		rcu_read_unlock();

		for (i = 0; i < count; i++)
			err = pairs ? add_pair(builder, &entries[i], err) :
				      add_held(builder, entries[i].key, err);
		err = err ?: kshape_yield();
	}
	return err;
}

/* Return: An array's length, or JavaScript's reading of an object's "length"; or an error. */
static s64 length_of(struct kshape_container *source)
{
	struct kshape_value length;
	u64 bits;

	rcu_read_lock();
	length = kshape_is_array(source) ? kshape_int(kshape_size(source)) :
					   kshape_get(source, kshape_text("length"));
	rcu_read_unlock();
	if (length.type <= KSHAPE_NULL)
		return 0;
	if (!kshape_is_number(length))
		return -EDOM;
	/* Doubles that are not negative are in the order of their bits. */
	bits = kshape_to_float64(length);
	if (bits > KSHAPE_INFINITY)
		return 0;
	if (bits >= kshape_to_float64(kshape_int(KSHAPE_ELEMENTS_MAX + 1)))
		return -EOVERFLOW;
	return kshape_wrap(length);
}

static __always_inline struct kshape_value value_at(struct kshape_container *source, u32 index)
{
	char digits[12];

	if (kshape_is_array(source))
		return kshape_array_at(source, index);
	return kshape_get(source,
			  kshape_string(digits, snprintf(digits, sizeof(digits), "%u", index)));
}

static int add_indices(struct kshape_builder *builder, struct kshape_container *source)
{
	struct kshape_value values[GROUP_ENTRIES];
	s64 length = length_of(source);
	int err = min(length, 0LL);
	u32 index, count, i;

	for (index = 0; !err && index < length; index += count) {
		count = min_t(u32, length - index, GROUP_ENTRIES);
		rcu_read_lock();
		for (i = 0; i < count; i++) {
			values[i] = value_at(source, index + i);
			kshape_word_hold(kshape_lender(values[i]));
		}
		rcu_read_unlock();

		for (i = 0; i < count; i++)
			err = add_held(builder, values[i], err);
		err = err ?: kshape_yield();
	}
	return err;
}

static struct kshape_container *
collect(struct kshape_container *source,
	int (*add)(struct kshape_builder *builder, struct kshape_container *source))
{
	struct kshape_builder builder = { .store = kshape_store_of(source), .depth_max = 2 };
	int err = kshape_builder_open(&builder, KSHAPE_ARRAY) ?: add(&builder, source) ?:
		  kshape_builder_close(&builder);
	u64 word = kshape_builder_finish(&builder, !err);

	return ERR_PTR(err) ?: kshape_unpack(word).container;
}

/**
 * kshape_array_from() - make a packed array of the narrowest kind, as Array.from() does
 * @source: a Set, for its members; a Map, for arrays of a key and its value; an array;
 *	    or an object with a "length" and properties "0", "1" and so on.  What is
 *	    missing from the last two is undefined
 *
 * Context: Process context.  May sleep.
 * Return: The array, or an error pointer: -EDOM if the length is no number,
 * -EOVERFLOW past %KSHAPE_ELEMENTS_MAX, -EDQUOT, -ENOMEM, or -EINTR if the task is killed.
 */
struct kshape_container *kshape_array_from(struct kshape_container *source)
{
	bool has_indices = kshape_is_array(source) || kshape_is_object(source);

	return collect(source, has_indices ? add_indices : add_entries);
}
EXPORT_SYMBOL_GPL(kshape_array_from);

/**
 * kshape_object_keys() - list an object's own enumerable names, in their order
 * @object: the object
 *
 * Context: Process context.  May sleep.
 * Return: A new array, for kshape_put(), or an error pointer as from kshape_array_from().
 */
struct kshape_container *kshape_object_keys(struct kshape_container *object)
{
	return kshape_is_object(object) ? collect(object, add_entries) : ERR_PTR(-EOPNOTSUPP);
}
EXPORT_SYMBOL_GPL(kshape_object_keys);
