// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Arrays made from what other containers hold: Array.from() and Object.keys(). */
#include <kshape/object.h>

#include "api/builder.h"
#include "array/array.h"

/* Add a value that was held before its read section ended, and let it go. */
static int add_held(struct kshape_builder *builder, struct kshape_value value, int err)
{
	if (!err)
		err = kshape_builder_add(builder,
					 kshape_is_absent(value) ? kshape_undefined() : value);
	kshape_drop(builder->store, kshape_lender(value));
	return err;
}

static int add_entries(struct kshape_builder *builder, struct kshape_container *source)
{
	bool pairs = kshape_type(source) == KSHAPE_MAP;
	struct kshape_cursor cursor = {};
	int err = 0;

	while (!err && !kshape_cursor_done(&cursor)) {
		struct kshape_entry entry;
		bool found;

		rcu_read_lock();
		found = kshape_read(source, &cursor, &entry, 1);
		if (found) {
			kshape_word_hold(kshape_lender(entry.key));
			kshape_word_hold(pairs ? kshape_lender(entry.value) : KSHAPE_HOLE);
		}
		rcu_read_unlock();

		if (found && pairs) {
			err = add_held(builder, entry.key,
				       kshape_builder_open(builder, KSHAPE_ARRAY));
			err = add_held(builder, entry.value, err) ?: kshape_builder_close(builder);
		} else if (found) {
			err = add_held(builder, entry.key, 0);
		}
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

static int add_indices(struct kshape_builder *builder, struct kshape_container *source)
{
	s64 length = length_of(source);
	int err = min(length, 0LL);
	u32 index;

	for (index = 0; !err && index < length; index++) {
		struct kshape_value key = kshape_int(index), value;
		char digits[12];

		if (!kshape_is_array(source))
			key = kshape_string(digits, snprintf(digits, sizeof(digits), "%u", index));
		rcu_read_lock();
		value = kshape_get(source, key);
		kshape_word_hold(kshape_lender(value));
		rcu_read_unlock();
		err = add_held(builder, value, 0) ?: kshape_yield();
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
