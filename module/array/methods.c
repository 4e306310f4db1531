// SPDX-License-Identifier: GPL-2.0 OR MIT
/* JavaScript's ways to change an array, each put as an edit. */
#include "array/quick.h"

/* Return: The array's length.  The caller unlocks. */
static u32 lock_array(struct kshape_array *array)
{
	kshape_array_lock_unpaused(array);
	return kshape_locked_elements(array)->window.length;
}

static int edit_and_unlock(struct kshape_array *array, const struct kshape_edit *edit)
{
	int err = kshape_array_edit(array, edit);

	kshape_array_unlock(array);
	return err;
}

static int store_and_unlock(struct kshape_array *array, u64 start,
			    const struct kshape_value *values, u32 count)
{
	u32 length = kshape_locked_elements(array)->window.length;
	u32 within = min_t(u64, start, length);

	if (start > KSHAPE_LENGTH_MAX - count) {
		kshape_array_unlock(array);
		return -EOVERFLOW;
	}
	return edit_and_unlock(array, &(struct kshape_edit){
		.reason = KSHAPE_EDIT_STORE,
		.start = within,
		.remove = min(count, length - within),
		.holes = count ? start - within : 0,
		.count = count,
		.values = values,
	});
}

int kshape_array_set(struct kshape_array *array, struct kshape_value key, struct kshape_value value)
{
	u64 index = kshape_unsign_zero(key).bits;

	if (!kshape_is_index(key))
		return -EDOM;
	if (kshape_store_quickly(array, false, index, value))
		return 0;
	lock_array(array);
	return store_and_unlock(array, index, &value, 1);
}

static noinline int push_by_edit(struct kshape_array *array, struct kshape_value value)
{
	return edit_and_unlock(array, &(struct kshape_edit){
		.reason = KSHAPE_EDIT_SPLICE,
		.start = lock_array(array),
		.count = 1,
		.values = &value,
	});
}

int kshape_array_push(struct kshape_array *array, struct kshape_value value)
{
	return likely(kshape_store_quickly(array, true, 0, value)) ? 0 : push_by_edit(array, value);
}

static int delete_and_unlock(struct kshape_array *array, u64 index)
{
	if (!kshape_has_element(kshape_locked_elements(array), index)) {
		kshape_array_unlock(array);
		return -ENOENT;
	}
	return edit_and_unlock(array, &(struct kshape_edit){
		.reason = KSHAPE_EDIT_DELETE,
		.start = index,
		.remove = 1,
		.holes = 1,
	});
}

int kshape_array_delete(struct kshape_array *array, struct kshape_value key)
{
	if (!kshape_is_index(key))
		return -EDOM;
	lock_array(array);
	return delete_and_unlock(array, kshape_unsign_zero(key).bits);
}

/* @key is an index.  An absent @value leaves a hole. */
int kshape_array_set_if(struct kshape_array *array, struct kshape_value key,
			const struct kshape_condition *condition, struct kshape_value value)
{
	u64 index = kshape_unsign_zero(key).bits;
	struct kshape_value old = kshape_absent();
	const struct kshape_elements *elements;

	lock_array(array);
	elements = kshape_locked_elements(array);
	if (index < elements->window.length)
		old = kshape_element(elements, elements->window, index);
	if (!kshape_meets(condition, old, 0)) {
		kshape_array_unlock(array);
		return -ECANCELED;
	}
	return kshape_is_absent(value) ? delete_and_unlock(array, index) :
					 store_and_unlock(array, index, &value, 1);
}

/**
 * kshape_array_set_range() - store values at consecutive indices
 * @array: the array, which grows as needed
 * @start: the first index
 * @values: the values
 * @count: how many there are
 *
 * Context: Process context.  May sleep.
 * Return: 0, or an error as from kshape_set().
 */
int kshape_array_set_range(struct kshape_container *array, u64 start,
			   const struct kshape_value *values, unsigned int count)
{
	if (!kshape_is_array(array))
		return -EOPNOTSUPP;
	lock_array(kshape_as_array(array));
	return store_and_unlock(kshape_as_array(array), start, values, count);
}
EXPORT_SYMBOL_GPL(kshape_array_set_range);

/**
 * kshape_array_set_length() - cut an array short, or add holes at its end
 * @array: the array
 * @length: its new length
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EOVERFLOW past %KSHAPE_LENGTH_MAX, -EOPNOTSUPP for a typed array,
 * -EPERM, -EDQUOT, -ENOMEM, or -EINTR if the task is killed.
 */
int kshape_array_set_length(struct kshape_container *array, u64 length)
{
	u32 old, kept;

	if (!kshape_is_array(array))
		return -EOPNOTSUPP;
	if (length > KSHAPE_LENGTH_MAX)
		return -EOVERFLOW;
	old = lock_array(kshape_as_array(array));
	kept = min_t(u32, old, length);
	return edit_and_unlock(kshape_as_array(array), &(struct kshape_edit){
		.reason = KSHAPE_EDIT_LENGTH,
		.start = kept,
		.remove = old - kept,
		.holes = length - kept,
	});
}
EXPORT_SYMBOL_GPL(kshape_array_set_length);

/**
 * kshape_array_fill() - store one value throughout a range
 * @array: the array, whose length stays the same
 * @value: the value
 * @start: the first index
 * @end: the index after the last
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EINTR if the task is killed, or an error as from kshape_set().
 */
int kshape_array_fill(struct kshape_container *array, struct kshape_value value, s64 start, s64 end)
{
	u32 length, first, count;

	if (!kshape_is_array(array))
		return -EOPNOTSUPP;
	length = lock_array(kshape_as_array(array));
	first = kshape_relative_index(start, length);
	count = max(kshape_relative_index(end, length), first) - first;
	return edit_and_unlock(kshape_as_array(array), &(struct kshape_edit){
		.reason = KSHAPE_EDIT_STORE,
		.start = first,
		.remove = count,
		.count = count,
		.values = &value,
		.repeat = true,
	});
}
EXPORT_SYMBOL_GPL(kshape_array_fill);

/**
 * kshape_array_splice() - replace part of an array with any number of values
 * @array: the array
 * @start: the first index to replace
 * @remove: how many to replace, at most to the end
 * @values: what to put there
 * @count: how many there are
 * @removed: unless %NULL, set to a new array of what was there, for kshape_put().  Its
 *	     kind is wide enough for @values too
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EOPNOTSUPP for a typed array, -EINTR if the task is killed, or an
 * error as from kshape_set().
 */
int kshape_array_splice(struct kshape_container *array, s64 start, u64 remove,
			const struct kshape_value *values, unsigned int count,
			struct kshape_container **removed)
{
	struct kshape_edit edit = {
		.reason = KSHAPE_EDIT_SPLICE, .count = count, .values = values,
	};
	struct kshape_container *copy = NULL;
	u32 length;
	int err;

	if (!kshape_is_array(array))
		return -EOPNOTSUPP;
	length = lock_array(kshape_as_array(array));
	edit.start = kshape_relative_index(start, length);
	edit.remove = min_t(u64, remove, length - edit.start);
	if (removed)
		copy = kshape_array_copy(kshape_as_array(array), &edit);
	if (IS_ERR(copy)) {
		kshape_array_unlock(kshape_as_array(array));
		return PTR_ERR(copy);
	}
	err = edit_and_unlock(kshape_as_array(array), &edit);
	if (err)
		kshape_drop_container(kshape_as_array(array)->store, copy);
	else if (removed)
		*removed = copy;
	return err;
}
EXPORT_SYMBOL_GPL(kshape_array_splice);

static struct kshape_value end_of(const struct kshape_elements *elements, bool first)
{
	union kshape_window window = kshape_window(elements);
	struct kshape_value value;

	if (!window.length)
		return kshape_absent();
	value = kshape_element(elements, window, first ? 0 : window.length - 1);
	return kshape_is_absent(value) ? kshape_undefined() : value;
}

/* Under rcu_read_lock().  Return: What a shift or pop would take; absent if there is nothing. */
struct kshape_value kshape_array_peek(struct kshape_array *array, bool first)
{
	return end_of(kshape_elements(array), first);
}

/* Return: 0, -ENOENT, -ECANCELED if what is there is not *@expected, or an error. */
static int take_by_edit(struct kshape_array *array, bool first, const struct kshape_value *expected,
			struct kshape_value *taken)
{
	u32 length = lock_array(array);
	struct kshape_value value = end_of(kshape_locked_elements(array), first);
	u64 lender = taken ? kshape_lender(value) : KSHAPE_HOLE;
	int err;

	if (expected && (value.type != expected->type || !kshape_equal(value, *expected))) {
		kshape_array_unlock(array);
		return -ECANCELED;
	}
	kshape_word_hold(lender);
	/* An empty array still gets its edit, which its integrity may refuse. */
	err = edit_and_unlock(array, &(struct kshape_edit){
		.reason = KSHAPE_EDIT_TAKE,
		.start = first || !length ? 0 : length - 1,
		.remove = !!length,
	});
	if (err)
		kshape_drop(array->store, lender);
	else if (taken)
		*taken = value;
	return err ?: length ? 0 : -ENOENT;
}

static int take(struct kshape_container *array, bool first, struct kshape_value *taken)
{
	if (!kshape_is_array(array))
		return -EOPNOTSUPP;
	if (kshape_take_quickly(kshape_as_array(array), first, taken))
		return 0;
	return take_by_edit(kshape_as_array(array), first, NULL, taken);
}

/* The caller holds what lends @expected. */
int kshape_array_take_if(struct kshape_array *array, bool first, struct kshape_value expected)
{
	return take_by_edit(array, first, &expected, NULL);
}

/**
 * kshape_array_pop() - remove an array's last element
 * @array: the array
 * @taken: unless %NULL, set to the element, for kshape_value_put(); undefined for a hole
 *
 * Context: Process context.  May sleep.
 * Return: 0, -ENOENT if it is empty, -EOPNOTSUPP for a typed array, -EPERM or -ENOMEM.
 */
int kshape_array_pop(struct kshape_container *array, struct kshape_value *taken)
{
	return take(array, false, taken);
}
EXPORT_SYMBOL_GPL(kshape_array_pop);

/**
 * kshape_array_shift() - remove an array's first element, in constant time on average
 * @array: the array
 * @taken: as for kshape_array_pop()
 *
 * Context: Process context.  May sleep.
 * Return: As for kshape_array_pop().
 */
int kshape_array_shift(struct kshape_container *array, struct kshape_value *taken)
{
	return take(array, true, taken);
}
EXPORT_SYMBOL_GPL(kshape_array_shift);
