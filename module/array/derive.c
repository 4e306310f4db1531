// SPDX-License-Identifier: GPL-2.0 OR MIT
/* New arrays: of a given length, or made of others. */
#include "array/edit.h"

/* Takes over @elements, even if it fails, as it does if @err is set. */
static struct kshape_container *finish(struct kshape_store *store, struct kshape_elements *elements,
				       int err, enum kshape_budget budget)
{
	struct kshape_container *array;

	array = ERR_PTR(err) ?: kshape_array_around(store, elements, budget);
	if (IS_ERR(array))
		kshape_release_now(store, kshape_elements_destroy, elements);
	return array;
}

/* A new store of any of these kinds is all holes, or all zeros. */
static struct kshape_container *blank(struct kshape_store *store, u32 kind, u32 length,
				      enum kshape_budget budget)
{
	struct kshape_elements *elements;

	elements = kshape_elements_alloc(store, kind, length, budget);
	if (IS_ERR(elements))
		return ERR_CAST(elements);
	elements->window.length = length;
	elements->holes = kshape_is_typed(kind) ? 0 : length;
	return finish(store, elements, 0, budget);
}

struct kshape_container *kshape_array_empty(struct kshape_store *store, enum kshape_budget budget)
{
	return blank(store, KSHAPE_PACKED_SMI, 0, budget);
}

/**
 * kshape_array_new() - make an array of holes, as new Array(n) does
 * @store: the store that it will belong to
 * @length: its length
 *
 * Context: Process context.  May sleep.
 * Return: The array, or an error pointer: -EOVERFLOW past %KSHAPE_LENGTH_MAX, -EDQUOT
 * or -ENOMEM.
 */
struct kshape_container *kshape_array_new(struct kshape_store *store, u64 length)
{
	if (length > KSHAPE_LENGTH_MAX)
		return ERR_PTR(-EOVERFLOW);
	return blank(store, length > KSHAPE_PREALLOCATE_MAX ? KSHAPE_DICTIONARY : KSHAPE_HOLEY_SMI,
		     length, KSHAPE_WITHIN_QUOTA);
}
EXPORT_SYMBOL_GPL(kshape_array_new);

/**
 * kshape_typed_array_new() - make a typed array of zeros
 * @store: the store that it will belong to
 * @kind: from %KSHAPE_INT8 to %KSHAPE_BIGUINT64
 * @length: its length
 *
 * Context: Process context.  May sleep.
 * Return: The array, or an error pointer: -EINVAL, -EOVERFLOW past
 * %KSHAPE_ELEMENTS_MAX, -EDQUOT or -ENOMEM.
 */
struct kshape_container *kshape_typed_array_new(struct kshape_store *store, u32 kind, u64 length)
{
	if (!kshape_is_typed(kind) || kind >= KSHAPE_KINDS)
		return ERR_PTR(-EINVAL);
	if (length > KSHAPE_ELEMENTS_MAX)
		return ERR_PTR(-EOVERFLOW);
	return blank(store, array_index_nospec(kind, KSHAPE_KINDS), length, KSHAPE_WITHIN_QUOTA);
}
EXPORT_SYMBOL_GPL(kshape_typed_array_new);

/* A copy has the same kind, but is extensible. */
static u32 kind_of_copy(const struct kshape_elements *elements)
{
	if (kshape_is_tagged(elements->kind))
		return KSHAPE_PACKED_ELEMENTS + (elements->kind & KSHAPE_HOLEY);
	return elements->kind;
}

/* Under the lock, copy what @edit would remove.  As in V8, its values widen the copy too. */
struct kshape_container *kshape_array_copy(struct kshape_array *array,
					   const struct kshape_edit *edit)
{
	const struct kshape_elements *from = kshape_locked_elements(array);
	u32 kind = kshape_kind_for_edit(kind_of_copy(from), edit);
	struct kshape_elements *to;

	to = kshape_elements_alloc(array->store, kind, edit->remove, KSHAPE_WITHIN_QUOTA);
	if (IS_ERR(to))
		return ERR_CAST(to);
	return finish(array->store, to,
		      kshape_elements_append(array->store, to, from, edit->start, edit->remove,
					     KSHAPE_WITHIN_QUOTA), KSHAPE_WITHIN_QUOTA);
}

/**
 * kshape_array_slice() - copy part of an array, holes and all
 * @array: the array, whose kind the copy has
 * @start: the first index
 * @end: the index after the last
 *
 * Context: Process context.  May sleep.
 * Return: The copy, or an error pointer: -EDQUOT, -ENOMEM, or -EINTR if the task is killed.
 */
struct kshape_container *kshape_array_slice(struct kshape_container *array, s64 start, s64 end)
{
	struct kshape_array *from = kshape_as_array(array);
	struct kshape_container *copy;
	struct kshape_edit part = {};
	u32 length;

	if (!kshape_is_array(array))
		return ERR_PTR(-EOPNOTSUPP);
	kshape_array_lock(from, 0);
	length = kshape_locked_elements(from)->window.length;
	part.start = kshape_relative_index(start, length);
	part.remove = max(kshape_relative_index(end, length), part.start) - part.start;
	copy = kshape_array_copy(from, &part);
	kshape_array_unlock(from);
	return copy;
}
EXPORT_SYMBOL_GPL(kshape_array_slice);

static struct kshape_container *join(struct kshape_store *store, const struct kshape_elements *a,
				     const struct kshape_elements *b)
{
	u64 length = (u64)a->window.length + b->window.length;
	u32 kind = KSHAPE_DICTIONARY;
	struct kshape_elements *to;
	int err;

	if (kshape_is_typed(a->kind) || kshape_is_typed(b->kind))
		return ERR_PTR(-EOPNOTSUPP);
	if (length > KSHAPE_LENGTH_MAX)
		return ERR_PTR(-EOVERFLOW);
	if (max(a->kind, b->kind) < KSHAPE_DICTIONARY && length <= KSHAPE_ELEMENTS_MAX)
		kind = kshape_kind_join(kind_of_copy(a), kind_of_copy(b));
	to = kshape_elements_alloc(store, kind, length, KSHAPE_WITHIN_QUOTA);
	if (IS_ERR(to))
		return ERR_CAST(to);
	err = kshape_elements_append(store, to, a, 0, a->window.length, KSHAPE_WITHIN_QUOTA) ?:
	      kshape_elements_append(store, to, b, 0, b->window.length, KSHAPE_WITHIN_QUOTA);
	return finish(store, to, err, KSHAPE_WITHIN_QUOTA);
}

/**
 * kshape_array_concat() - make an array of the elements of two, with the join of their kinds
 * @first: one array
 * @second: the array that follows, which may be the same
 *
 * Context: Process context.  May sleep.
 * Return: The new array, or an error pointer: -EXDEV, -EOVERFLOW, -EOPNOTSUPP for a
 * typed array, or an error as from kshape_array_slice().
 */
struct kshape_container *kshape_array_concat(struct kshape_container *first,
					     struct kshape_container *second)
{
	struct kshape_array *a = kshape_as_array(first), *b = kshape_as_array(second);
	struct kshape_container *both;

	if (!kshape_is_array(first) || !kshape_is_array(second))
		return ERR_PTR(-EOPNOTSUPP);
	if (a->store != b->store)
		return ERR_PTR(-EXDEV);
	/* The only place that takes two arrays' locks: the lower address first. */
	kshape_array_lock(a < b ? a : b, 0);
	if (a != b)
		kshape_array_lock(a < b ? b : a, SINGLE_DEPTH_NESTING);
	both = join(a->store, kshape_locked_elements(a), kshape_locked_elements(b));
	if (a != b)
		kshape_array_unlock(b);
	kshape_array_unlock(a);
	return both;
}
EXPORT_SYMBOL_GPL(kshape_array_concat);
