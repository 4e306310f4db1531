// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/nospec.h>
#include <linux/sched.h>

#include "array/array.h"
#include "core/number.h"

static_assert(offsetof(struct kshape_array, dead_link) == KSHAPE_DEAD_LINK_OFFSET);

static struct kshape_elements *reader_elements(struct kshape_array *array)
{
	return rcu_dereference_check(array->elements, rcu_read_lock_any_held());
}

static struct kshape_elements *locked_elements(struct kshape_array *array)
{
	return rcu_dereference_protected(array->elements, lockdep_is_held(&array->lock));
}

static struct kshape_elements *private_elements(struct kshape_container *container)
{
	return rcu_dereference_protected(kshape_as_array(container)->elements, true);
}

static u32 length_of(const struct kshape_elements *elements)
{
	/* Pairs with the release in store_at(): slots are set before the length covers them. */
	return smp_load_acquire(&elements->length);
}

static void array_free(struct kshape_store *store, struct kshape_container *container)
{
	this_cpu_dec(store->census->containers[KSHAPE_ARRAY]);
	kshape_elements_free(store, private_elements(container));
	mutex_destroy(&kshape_as_array(container)->lock);
	kshape_free(store, container, sizeof(struct kshape_array));
}

/* Takes over @elements but, if it fails, not the values in them. */
static struct kshape_container *array_around(struct kshape_store *store,
					     struct kshape_elements *elements)
{
	struct kshape_array *array = kshape_alloc(store, sizeof(*array));
	int err;

	if (IS_ERR(array)) {
		kshape_elements_free(store, elements);
		return ERR_CAST(array);
	}
	kshape_cell_init(&array->container.cell, KSHAPE_ARRAY, 0);
	RCU_INIT_POINTER(array->elements, elements);
	array->store = store;
	mutex_init(&array->lock);
	this_cpu_inc(store->census->containers[KSHAPE_ARRAY]);

	err = kshape_container_list(store, &array->container);
	if (err) {
		array_free(store, &array->container);
		return ERR_PTR(err);
	}
	return &array->container;
}

/* Make an exact array of the narrowest kind.  It takes over the words, unless it fails. */
struct kshape_container *kshape_array_from_words(struct kshape_store *store, const u64 *words,
						 u32 count)
{
	enum kshape_kind kind = KSHAPE_PACKED_SMI;
	struct kshape_elements *elements;
	struct kshape_container *array;
	const struct kshape_form *form;
	u32 i;

	if (count > KSHAPE_ELEMENTS_MAX)
		return ERR_PTR(-EOVERFLOW);
	for (i = 0; i < count && kind != KSHAPE_PACKED_ELEMENTS; i++)
		kind = kshape_kind_join(kind, kshape_kind_for(kshape_unpack(words[i])));
	elements = kshape_elements_alloc(store, kind, count, KSHAPE_WITHIN_QUOTA);
	if (IS_ERR(elements))
		return ERR_CAST(elements);

	form = kshape_form_of(elements);
	for (i = 0; i < count; i++) {
		u64 raw = words[i];

		if (kind != KSHAPE_PACKED_ELEMENTS)
			form->encode(store, kshape_unpack(raw), &raw);
		form->store(elements, i, raw);
		if (i % KSHAPE_SCAN_MAX == KSHAPE_SCAN_MAX - 1)
			cond_resched();
	}
	elements->length = count;

	array = array_around(store, elements);
	if (!IS_ERR(array) && kind == KSHAPE_PACKED_DOUBLE)
		for (i = 0; i < count; i++)
			kshape_drop(store, words[i]);
	return array;
}

static struct kshape_container *array_new(struct kshape_store *store, u32 type)
{
	return kshape_array_from_words(store, NULL, 0);
}

static struct kshape_store *array_store(struct kshape_container *container)
{
	return kshape_as_array(container)->store;
}

static void array_release(struct kshape_reaper *reaper, struct kshape_container *container)
{
	kshape_elements_release(reaper, private_elements(container));
}

const struct kshape_type_ops kshape_array_ops = {
	.create = array_new,
	.store = array_store,
	.release = array_release,
	.free = array_free,
};

struct kshape_value kshape_array_get(struct kshape_array *array, struct kshape_value key)
{
	const struct kshape_elements *elements = reader_elements(array);
	u64 length = length_of(elements);

	key = kshape_unsign_zero(key);
	if (key.type != KSHAPE_INT || key.bits >= length)
		return kshape_absent();
	return kshape_form_of(elements)->load(elements, array_index_nospec(key.bits, length));
}

u32 kshape_array_length(struct kshape_array *array)
{
	return length_of(reader_elements(array));
}

unsigned int kshape_array_read(struct kshape_array *array, struct kshape_cursor *cursor,
			       struct kshape_entry *entries, unsigned int max)
{
	const struct kshape_elements *elements = reader_elements(array);
	u64 stop = kshape_cursor_begin(cursor, length_of(elements));
	u64 index = min(cursor->next, stop), end = min(stop, index + KSHAPE_SCAN_MAX);
	unsigned int found = 0;

	for (; index < end && found < max; index++) {
		struct kshape_value value;

		value = kshape_form_of(elements)->load(elements, array_index_nospec(index, stop));
		if (!kshape_is_absent(value))
			entries[found++] = (struct kshape_entry){ kshape_int(index), value };
	}
	kshape_cursor_advance(cursor, index, stop, found);
	return found;
}

/**
 * kshape_array_info() - describe an array's storage
 * @container: the array
 * @info: filled in
 *
 * Context: Any context but NMI.
 * Return: 0, or -EOPNOTSUPP if it is not an array.
 */
int kshape_array_info(struct kshape_container *container, struct kshape_array_info *info)
{
	const struct kshape_elements *elements;

	if (kshape_type(container) != KSHAPE_ARRAY)
		return -EOPNOTSUPP;
	rcu_read_lock();
	elements = reader_elements(kshape_as_array(container));
	*info = (struct kshape_array_info){
		.kind = elements->kind,
		.length = length_of(elements),
		.capacity = elements->capacity,
		.holes = READ_ONCE(elements->holes),
	};
	rcu_read_unlock();
	return 0;
}
EXPORT_SYMBOL_GPL(kshape_array_info);

static void free_elements(struct kshape_reaper *reaper, void *elements)
{
	kshape_elements_free(reaper->store, elements);
}

static void release_elements(struct kshape_reaper *reaper, void *elements)
{
	kshape_elements_release(reaper, elements);
	kshape_elements_free(reaper->store, elements);
}

static void publish(struct kshape_array *array, struct kshape_elements *to, const char *cause)
{
	struct kshape_elements *from = locked_elements(array);

	rcu_assign_pointer(array->elements, to);
	if (to->kind != from->kind)
		kshape_event_add(&array->store->log, &(struct kshape_event){
			.subject = "array",
			.id = kshape_id(&array->container),
			.from.name = kshape_kind_name(from->kind),
			.to.name = kshape_kind_name(to->kind),
			.cause = cause,
		});
	kshape_defer(array->store, free_elements, from);
}

static u32 grown_capacity(u32 length)
{
	return min(length + length / 2 + 16, KSHAPE_ELEMENTS_MAX);
}

/* Return: The word that it displaced. */
static u64 store_at(struct kshape_elements *elements, u32 index, u64 raw)
{
	const struct kshape_form *form = kshape_form_of(elements);
	u32 length = elements->length;
	u64 old;

	if (index >= length) {
		if (index > length)
			form->punch(elements, length, index - length);
		form->store(elements, index, raw);
		WRITE_ONCE(elements->holes, elements->holes + index - length);
		smp_store_release(&elements->length, index + 1);	/* pairs with length_of() */
		return KSHAPE_HOLE;
	}
	if (elements->holes && kshape_is_absent(form->load(elements, index)))
		WRITE_ONCE(elements->holes, elements->holes - 1);
	old = kshape_slot_word(elements, index);
	form->store(elements, index, raw);
	return old;
}

static int set_locked(struct kshape_array *array, u64 index, struct kshape_value value)
{
	struct kshape_elements *from = locked_elements(array), *to = from;
	enum kshape_kind kind = kshape_kind_join(from->kind, kshape_kind_for(value));
	const char *cause = kind == from->kind ? "store-past-end" : "wider-value";
	u64 raw, old;
	int err;

	if (index >= KSHAPE_ELEMENTS_MAX)
		return -EOVERFLOW;
	if (index > from->length)
		kind |= KSHAPE_HOLEY;
	err = kshape_forms[kind / 2].encode(array->store, value, &raw);
	if (err)
		return err;
	if (kind != from->kind || index >= from->capacity) {
		u32 capacity = index < from->capacity ? from->capacity : grown_capacity(index + 1);

		to = kshape_elements_convert(array->store, from, kind, capacity,
					     KSHAPE_WITHIN_QUOTA);
		if (IS_ERR(to)) {
			if (kind >= KSHAPE_PACKED_ELEMENTS)
				kshape_drop(array->store, raw);
			return PTR_ERR(to);
		}
	}
	old = store_at(to, index, raw);
	if (to != from)
		publish(array, to, cause);
	kshape_retire(array->store, old);
	return 0;
}

int kshape_array_set(struct kshape_array *array, struct kshape_value key, struct kshape_value value)
{
	int err;

	key = kshape_unsign_zero(key);
	if (!kshape_is_index(key))
		return -EDOM;
	mutex_lock(&array->lock);
	err = set_locked(array, key.bits, value);
	mutex_unlock(&array->lock);
	return err;
}

int kshape_array_push(struct kshape_array *array, struct kshape_value value)
{
	int err;

	mutex_lock(&array->lock);
	err = set_locked(array, locked_elements(array)->length, value);
	mutex_unlock(&array->lock);
	return err;
}

static int delete_locked(struct kshape_array *array, u64 index)
{
	struct kshape_elements *from = locked_elements(array), *to = from;
	u64 old;

	if (index >= from->length || kshape_is_absent(kshape_form_of(from)->load(from, index)))
		return -ENOENT;
	if (!kshape_is_holey(from)) {
		to = kshape_elements_convert(array->store, from, from->kind | KSHAPE_HOLEY,
					     from->capacity, KSHAPE_OVERDRAW);
		if (IS_ERR(to))
			return PTR_ERR(to);
	}
	old = kshape_slot_word(to, index);
	kshape_form_of(to)->punch(to, index, 1);
	WRITE_ONCE(to->holes, to->holes + 1);
	if (to != from)
		publish(array, to, "delete");
	kshape_retire(array->store, old);
	return 0;
}

int kshape_array_delete(struct kshape_array *array, struct kshape_value key)
{
	int err;

	key = kshape_unsign_zero(key);
	if (!kshape_is_index(key))
		return -EDOM;
	mutex_lock(&array->lock);
	err = delete_locked(array, key.bits);
	mutex_unlock(&array->lock);
	return err;
}

int kshape_array_clear(struct kshape_array *array)
{
	struct kshape_elements *from, *empty;

	mutex_lock(&array->lock);
	from = locked_elements(array);
	empty = kshape_elements_alloc(array->store, from->kind, 0, KSHAPE_OVERDRAW);
	if (!IS_ERR(empty)) {
		rcu_assign_pointer(array->elements, empty);
		kshape_defer(array->store, release_elements, from);
	}
	mutex_unlock(&array->lock);
	return PTR_ERR_OR_ZERO(empty);
}
