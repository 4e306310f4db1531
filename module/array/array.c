// SPDX-License-Identifier: GPL-2.0 OR MIT
/* An array's life, and its readers. */
#include "array/array.h"
#include "array/buffer.h"

static_assert(offsetof(struct kshape_array, dead_link) == KSHAPE_DEAD_LINK_OFFSET);
static_assert(offsetof(struct kshape_array, elements) ==
	      offsetof(struct kshape_array_head, elements));

static struct kshape_elements *private_elements(struct kshape_container *container)
{
	return rcu_dereference_protected(kshape_as_array(container)->elements, true);
}

static void free_header(struct kshape_store *store, struct kshape_array *array)
{
	mutex_destroy(&array->lock);
	kshape_free(store, array, sizeof(*array));
}

/* Takes over @elements, unless it fails. */
struct kshape_container *kshape_array_around(struct kshape_store *store,
					     struct kshape_elements *elements,
					     enum kshape_budget budget)
{
	struct kshape_array *array = kshape_alloc_as(store, sizeof(*array), budget);
	int err;

	if (IS_ERR(array))
		return ERR_CAST(array);
	kshape_cell_init(&array->container.cell, KSHAPE_ARRAY, 0);
	RCU_INIT_POINTER(array->elements, elements);
	array->store = store;
	spin_lock_init(&array->quick_lock);
	array->locked = false;
	mutex_init(&array->lock);
	err = kshape_container_list(store, &array->container);
	if (err) {
		free_header(store, array);
		return ERR_PTR(err);
	}
	this_cpu_inc(store->census->containers[KSHAPE_ARRAY]);
	return &array->container;
}

/* Make an exact array of the narrowest kind.  It takes over the words, unless it fails. */
struct kshape_container *kshape_array_from_words(struct kshape_store *store, const u64 *words,
						 u32 count)
{
	struct kshape_elements *elements;
	struct kshape_container *array;
	u32 kind = KSHAPE_PACKED_SMI, i;

	if (count > KSHAPE_ELEMENTS_MAX)
		return ERR_PTR(-EOVERFLOW);
	for (i = 0; i < count && kind != KSHAPE_PACKED_ELEMENTS; i++) {
		kshape_pace(i);
		kind = max(kind, kshape_kind_for(kshape_unpack(words[i])));
	}
	elements = kshape_elements_alloc(store, kind, count, KSHAPE_WITHIN_QUOTA);
	if (IS_ERR(elements))
		return ERR_CAST(elements);

	for (i = 0; i < count; i++) {
		kshape_pace(i);
		if (kind == KSHAPE_PACKED_SMI)
			kshape_smis(elements)[i] = kshape_unpack(words[i]).integer;
		else if (kind == KSHAPE_PACKED_DOUBLE)
			kshape_exact_double(kshape_unpack(words[i]), &elements->slots[i]);
		else
			elements->slots[i] = words[i];
	}
	elements->window.length = count;

	array = kshape_array_around(store, elements, KSHAPE_WITHIN_QUOTA);
	if (IS_ERR(array)) {
		kshape_elements_free(store, elements);
		return array;
	}
	for (i = 0; i < count && kind == KSHAPE_PACKED_DOUBLE; i++) {
		kshape_pace(i);
		kshape_drop(store, words[i]);
	}
	return array;
}

static struct kshape_container *array_new(struct kshape_store *store, u32 type)
{
	return kshape_array_empty(store, KSHAPE_WITHIN_QUOTA);
}

static struct kshape_store *array_store(struct kshape_container *container)
{
	return kshape_as_array(container)->store;
}

static void array_release(struct kshape_reaper *reaper, struct kshape_container *container)
{
	kshape_elements_release(reaper, private_elements(container));
}

static void array_free(struct kshape_store *store, struct kshape_container *container)
{
	this_cpu_dec(store->census->containers[KSHAPE_ARRAY]);
	kshape_elements_free(store, private_elements(container));
	free_header(store, kshape_as_array(container));
}

/* Elements move, so only the lock shows each once.  Its holder may be waiting for us. */
static void array_visit(struct kshape_graph *graph, struct kshape_container *container)
{
	struct kshape_array *array = kshape_as_array(container);
	const struct kshape_elements *elements;
	const struct kshape_form *form;
	u64 index;

	if (!mutex_trylock(&array->lock))
		return kshape_graph_busy(graph);
	kshape_array_claim(array);
	elements = kshape_locked_elements(array);
	form = kshape_form_of(elements);
	kshape_for_each_index(index, elements, 0, form->word ? elements->window.length : 0)
		kshape_graph_edge(graph, form->word(elements, elements->window.head + index));
	kshape_array_unlock(array);
}

const struct kshape_type_ops kshape_array_ops = {
	.create = array_new,
	.store = array_store,
	.release = array_release,
	.free = array_free,
	.visit = array_visit,
};

static struct kshape_value element_at(const struct kshape_elements *elements, u64 index)
{
	union kshape_window window;
	struct kshape_value value;
	u16 cuts;

	do {
		cuts = kshape_cuts(elements);
		window = kshape_window(elements);
		if (index >= window.length)
			return kshape_absent();
		value = kshape_element(elements, window, index);
	} while (unlikely(kshape_is_absent(value)) && kshape_was_cut(elements, cuts));
	return value;
}

/* The rest of kshape_array_at(). */
struct kshape_value __kshape_array_at(struct kshape_container *array, u64 index)
{
	return element_at(__kshape_elements(array), index);
}
EXPORT_SYMBOL_GPL(__kshape_array_at);

/**
 * kshape_array_get_range() - read the elements at consecutive indices
 * @array: the array
 * @start: the first index
 * @values: filled in, and lent until rcu_read_unlock(); %KSHAPE_ABSENT for a hole
 * @count: room in @values
 *
 * Context: Any context but NMI, under rcu_read_lock().  Takes no lock.
 * Return: How many were read, which is less than @count at the end of the array.
 */
int kshape_array_get_range(struct kshape_container *array, u64 start, struct kshape_value *values,
			   unsigned int count)
{
	const struct kshape_elements *elements;
	union kshape_window window;
	unsigned int i;

	if (!kshape_is_array(array))
		return -EOPNOTSUPP;
	elements = kshape_elements(kshape_as_array(array));
	window = kshape_window(elements);
	count = min3((u64)count, window.length - min_t(u64, start, window.length), (u64)INT_MAX);
	for (i = 0; i < count; i++) {
		values[i] = kshape_element(elements, window, start + i);
		if (unlikely(kshape_is_absent(values[i])))
			values[i] = element_at(elements, start + i);
	}
	return count;
}
EXPORT_SYMBOL_GPL(kshape_array_get_range);

unsigned int kshape_array_read(struct kshape_array *array, struct kshape_cursor *cursor,
			       struct kshape_entry *entries, unsigned int max)
{
	const struct kshape_elements *elements = kshape_elements(array);
	u16 cuts = kshape_cuts(elements);
	union kshape_window window = kshape_window(elements);
	u64 stop = kshape_cursor_begin(cursor, window.length);
	u64 index = min(cursor->next, stop);
	unsigned int found = 0, steps;

	for (steps = 0; found < max && steps < KSHAPE_SCAN_MAX; steps++, index++) {
		u64 next = kshape_skip_holes(elements, window, index, stop);
		struct kshape_value value;

		value = next < stop ? kshape_element(elements, window, next) : kshape_absent();
		/* The next read looks again, through the new window. */
		if ((next != index || kshape_is_absent(value)) && kshape_was_cut(elements, cuts))
			break;
		index = next;
		if (index == stop)
			break;
		if (!kshape_is_absent(value))
			entries[found++] = (struct kshape_entry){ kshape_int(index), value };
	}
	kshape_cursor_advance(cursor, index, stop, found);
	return found;
}

/* Return: The pages of a typed array, which last as long as it does, or NULL. */
struct kshape_buffer *kshape_array_buffer(struct kshape_container *array)
{
	bool typed;

	if (!kshape_is_array(array))
		return NULL;
	rcu_read_lock();
	typed = kshape_is_typed(READ_ONCE(kshape_elements(kshape_as_array(array))->kind));
	rcu_read_unlock();
	/* A typed array never replaces its store. */
	return typed ? kshape_typed_buffer(private_elements(array)) : NULL;
}

/**
 * kshape_typed_array_data() - find the numbers of a typed array
 * @array: the array
 * @kind: the kind that the caller expects
 *
 * Processes that map the array may write there at any time.
 *
 * Context: Any context but NMI.
 * Return: kshape_size() numbers, which last as long as the array; or %NULL if it is
 * no array of that typed kind.
 */
void *kshape_typed_array_data(struct kshape_container *array, u32 kind)
{
	struct kshape_buffer *buffer = kshape_array_buffer(array);

	return buffer && private_elements(array)->kind == kind ? buffer->data : NULL;
}
EXPORT_SYMBOL_GPL(kshape_typed_array_data);

const char *kshape_kind_cause_name(enum kshape_kind_cause cause)
{
	static const char *const names[] = {
		[KSHAPE_CAUSE_VALUE] = "wider-value",
		[KSHAPE_CAUSE_STORE] = "store-past-end",
		[KSHAPE_CAUSE_DELETE] = "delete",
		[KSHAPE_CAUSE_LENGTH] = "length",
		[KSHAPE_CAUSE_SPARSE] = "too-sparse",
		[KSHAPE_CAUSE_DENSE] = "dense-again",
		[KSHAPE_CAUSE_PREVENT_EXTENSIONS] = "prevent-extensions",
		[KSHAPE_CAUSE_SEAL] = "seal",
		[KSHAPE_CAUSE_FREEZE] = "freeze",
	};

	return names[cause];
}

/**
 * kshape_array_info() - describe an array's storage
 * @container: the array
 * @info: filled in.  A dictionary's capacity is the number of its elements
 *
 * Context: Any context but NMI.
 * Return: 0, or -EOPNOTSUPP if it is not an array.
 */
int kshape_array_info(struct kshape_container *container, struct kshape_array_info *info)
{
	const struct kshape_elements *elements;
	struct kshape_history history;

	if (!kshape_is_array(container))
		return -EOPNOTSUPP;
	rcu_read_lock();
	elements = kshape_elements(kshape_as_array(container));
	history = data_race(elements->history);	/* each field is whole, which is enough */
	*info = (struct kshape_array_info){
		.kind = READ_ONCE(elements->kind),
		.length = kshape_window(elements).length,
		.capacity = elements->capacity,
		.holes = READ_ONCE(elements->holes),
		.integrity = history.integrity,
		.previous_kind = history.previous_kind,
		.cause = kshape_kind_cause_name(history.cause),
	};
	rcu_read_unlock();
	info->holes = min(info->holes, info->length);
	if (info->kind == KSHAPE_DICTIONARY)
		info->capacity = info->length - info->holes;
	return 0;
}
EXPORT_SYMBOL_GPL(kshape_array_info);
