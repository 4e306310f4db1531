// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The items that each type of container has in an image. */
#include "array/array.h"
#include "core/parcel.h"
#include "dev/image.h"
#include "object/object.h"

/* A writer that took one of these mutexes before the pause goes on to the end of its change. */
static void await_writer(struct kshape_container *container)
{
	struct kshape_view view;
	struct mutex *lock = NULL;

	if (kshape_is_array(container))
		lock = &kshape_as_array(container)->lock;
	if (kshape_is_object(container)) {
		rcu_read_lock();
		view = kshape_object_view(kshape_as_object(container));
		lock = view.shape ? NULL : &view.body->dictionary->lock;
		rcu_read_unlock();
	}
	if (lock) {
		mutex_lock(lock);
		mutex_unlock(lock);
	}
}

/* Call this before a container is surveyed.  Return: Whether a document cannot express it. */
bool kshape_needs_record(struct kshape_store *store, struct kshape_container *container)
{
	struct kshape_limits limits = kshape_limits_of(kshape_ref(container));
	struct kshape_array_info info;
	struct kshape_view view;
	bool plain;

	await_writer(container);
	if (kshape_has_parcels(store, container))
		return true;
	if (kshape_is_map_or_set(container))
		return kshape_is_weak(container) || kshape_has_limits(&limits);
	if (!kshape_array_info(container, &info))
		return info.holes || info.integrity || info.kind >= KSHAPE_DICTIONARY;
	rcu_read_lock();
	view = kshape_object_view(kshape_as_object(container));
	plain = kshape_view_is_plain(view) && !kshape_view_prototype(view);
	rcu_read_unlock();
	return !plain;
}

static void add(struct kshape_survey *survey, struct kshape_value item)
{
	kshape_word_hold(kshape_lender(item));
	survey->items[survey->count++] = item;
}

int kshape_survey_begin(struct kshape_survey *survey, struct kshape_container *container,
			bool has_record)
{
	struct kshape_container *prototype;
	struct kshape_array_info info;
	int integrity;

	memset(survey, 0, offsetof(struct kshape_survey, items));
	survey->container = container;
	survey->has_record = has_record;
	survey->cursor.flags = KSHAPE_CURSOR_ALL;
	if (!has_record)
		return 0;
	if (!kshape_array_info(container, &info))
		survey->integrity = info.integrity;
	if (!kshape_is_object(container))
		return 0;

	rcu_read_lock();
	prototype = kshape_object_prototype(container);
	add(survey, prototype ? kshape_ref(prototype) : kshape_null());
	rcu_read_unlock();
	integrity = kshape_object_integrity(kshape_as_object(container));
	survey->integrity = max(integrity, 0);
	return min(integrity, 0);
}

static void skip_to(struct kshape_survey *survey, u64 index)
{
	if (index > survey->index)
		add(survey, __kshape_value(KSHAPE_SKIP, index - survey->index));
	survey->index = index;
}

static void add_elements(struct kshape_survey *survey, struct kshape_entry *entries)
{
	struct kshape_container *array = survey->container;
	unsigned int count = kshape_read(array, &survey->cursor, entries, KSHAPE_PROPERTIES_MAX);
	bool is_typed = survey->has_record && kshape_array_buffer(array);

	for (; count; count--, entries++) {
		/* A typed array starts as zeros. */
		if (is_typed && !entries->value.bits)
			continue;
		skip_to(survey, entries->key.bits);
		add(survey, entries->value);
		survey->index++;
	}
	if (kshape_cursor_done(&survey->cursor))
		skip_to(survey, kshape_size(array));
}

static void add_properties(struct kshape_survey *survey, struct kshape_entry *entries)
{
	struct kshape_object *object = kshape_as_object(survey->container);
	unsigned int count = kshape_object_read_whole(object, &survey->cursor, entries);
	u8 implied = (survey->integrity >= KSHAPE_SEALED ? KSHAPE_NONCONFIGURABLE : 0) |
		     (survey->integrity == KSHAPE_FROZEN ? KSHAPE_NONWRITABLE : 0);

	for (; count; count--, entries++) {
		add(survey, entries->key);
		add(survey, entries->value);
		if (survey->has_record)
			add(survey, kshape_int(kshape_object_own(survey->container, entries->key,
								 &entries->value) & ~implied));
	}
}

static void add_entries(struct kshape_survey *survey, struct kshape_entry *entries, u64 now)
{
	struct kshape_map *map = kshape_as_map(survey->container);
	unsigned int count = kshape_map_read(map, &survey->cursor, entries, KSHAPE_PROPERTIES_MAX);
	bool timed = kshape_map_limits(survey->container).ttl_ns;

	for (; count; count--, entries++) {
		u64 deadline = timed ? kshape_map_deadline(map, entries->key, survey->cursor.end) :
				       U64_MAX;

		if (deadline <= now)
			continue;
		add(survey, entries->key);
		if (map->serves == KSHAPE_MAP || map->serves == KSHAPE_WEAKMAP)
			add(survey, entries->value);
		if (timed)
			add(survey, kshape_int(deadline - now));
	}
}

/* Replace the items, which have all been taken.  Lifetimes count from @now. */
void kshape_survey_next(struct kshape_survey *survey, struct kshape_store *store,
			struct kshape_entry scratch[KSHAPE_PROPERTIES_MAX], u64 now)
{
	struct kshape_container *container = survey->container;
	bool weak = kshape_is_weak(container);

	survey->count = 0;
	survey->taken = 0;
	/* A dead key must not come back to life under the collector. */
	if (weak)
		down_read(&store->collector.lock);
	rcu_read_lock();
	if (kshape_is_array(container))
		add_elements(survey, scratch);
	else if (kshape_is_object(container))
		add_properties(survey, scratch);
	else
		add_entries(survey, scratch, now);
	rcu_read_unlock();
	if (weak)
		up_read(&store->collector.lock);

	survey->done = kshape_cursor_done(&survey->cursor);
	if (survey->done)
		add(survey, kshape_absent());
	if (survey->done && survey->has_record) {
		add(survey, kshape_int(survey->integrity));
		survey->count += kshape_parcels_hold(store, container,
						     survey->items + survey->count);
		add(survey, kshape_absent());
	}
}
