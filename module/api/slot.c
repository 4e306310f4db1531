// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Looking at a slot, and writing it if it is unchanged, in each type of container. */
#include "api/slot.h"
#include "array/array.h"
#include "object/object.h"
#include "table/write.h"

int kshape_slot_peek(struct kshape_slot *slot)
{
	struct kshape_container *container = slot->container;
	struct kshape_value *value = &slot->seen.value;

	if (!container) {
		*value = kshape_root(slot->store);
		return kshape_is_absent(*value) ? -ESTALE : 0;
	}
	if (kshape_is_object(container)) {
		if (kshape_object_own(container, slot->key, value) < 0)
			*value = kshape_absent();
		return slot->key.type == KSHAPE_STRING ? 0 : -EDOM;
	}
	*value = kshape_get(container, slot->key);
	if (!kshape_is_array(container))
		return 0;
	/* A process that maps a typed array takes no lock, so nothing on one is atomic. */
	if (kshape_array_buffer(container))
		return -EOPNOTSUPP;
	return kshape_is_index(slot->key) ? 0 : -EDOM;
}

/* What is seen stays held, so nothing else can come to have its address. */
int kshape_slot_look(struct kshape_slot *slot)
{
	int err;

	rcu_read_lock();
	err = kshape_slot_peek(slot);
	if (!err)
		kshape_word_hold(kshape_lender(slot->seen.value));
	rcu_read_unlock();
	return err;
}

static bool peek_oldest(struct kshape_container *container, struct kshape_cursor *cursor,
			struct kshape_entry *entry)
{
	if (!kshape_is_array(container))
		return kshape_read(container, cursor, entry, 1);
	entry->key = kshape_int(0);
	entry->value = kshape_array_peek(kshape_as_array(container), true);
	cursor->flags |= KSHAPE_CURSOR_DONE;
	return !kshape_is_absent(entry->value);
}

/* A read can find only holes in a map that was never empty, if its end has moved meanwhile. */
static bool has_more(struct kshape_container *container, u64 end)
{
	struct kshape_map *map = kshape_map_of(container);

	return map && kshape_map_end(map) > end;
}

/* Find the slot's key too.  Return: 0, -ENODATA if the container is empty, or an error. */
int kshape_slot_look_oldest(struct kshape_slot *slot)
{
	struct kshape_cursor cursor = { .flags = KSHAPE_CURSOR_FOLLOW };
	struct kshape_entry entry;
	bool found;

	if (kshape_is_weak(slot->container) || kshape_array_buffer(slot->container))
		return -EOPNOTSUPP;
	for (;;) {
		rcu_read_lock();
		found = peek_oldest(slot->container, &cursor, &entry);
		if (found) {
			kshape_word_hold(kshape_lender(entry.key));
			kshape_word_hold(kshape_lender(entry.value));
		}
		rcu_read_unlock();
		if (found)
			break;
		if (kshape_cursor_done(&cursor) && !has_more(slot->container, cursor.next))
			return -ENODATA;
		cursor.flags &= ~KSHAPE_CURSOR_DONE;
		if (kshape_yield())
			return -EINTR;
	}
	slot->key = entry.key;
	slot->seen = (struct kshape_condition){ entry.value, cursor.next };
	return 0;
}

static int write_map(struct kshape_slot *slot, struct kshape_value value)
{
	struct kshape_map_write write = {
		.budget = slot->budget, .key = slot->key, .condition = &slot->seen,
	};

	if (!kshape_is_absent(value))
		return kshape_check_entry(slot->container, slot->key, value) ?:
		       kshape_map_set_any(kshape_as_map(slot->container), &write, value);
	write.action = KSHAPE_MAP_DELETE;
	return kshape_map_write(kshape_as_map(slot->container), &write);
}

static int write_object(struct kshape_slot *slot, struct kshape_value value)
{
	struct kshape_object *object = kshape_as_object(slot->container);
	struct kshape_write write = {
		.name = slot->key, .condition = &slot->seen, .budget = slot->budget,
	};

	if (kshape_is_absent(value))
		return kshape_object_delete(object, slot->key, &slot->seen);
	return kshape_object_set(object, &write, value);
}

/* An absent @value removes the key, which was seen to be there. */
int kshape_slot_write(struct kshape_slot *slot, struct kshape_value value)
{
	int err;

	if (!slot->container)
		return kshape_set_root_if(slot->store, &slot->seen, value);
	if (kshape_is_array(slot->container))
		return kshape_array_set_if(kshape_as_array(slot->container), slot->key,
					   &slot->seen, value);
	if (kshape_is_object(slot->container))
		err = write_object(slot, value);
	else
		err = write_map(slot, value);
	if (!err)
		kshape_await_last_counts(slot->seen.value);
	return err == -ENOENT && !kshape_is_absent(slot->seen.value) ? -ECANCELED : err;
}

/* Remove what kshape_slot_look_oldest() saw. */
int kshape_slot_take(struct kshape_slot *slot)
{
	if (kshape_is_array(slot->container))
		return kshape_array_take_if(kshape_as_array(slot->container), true,
					    slot->seen.value);
	return kshape_slot_write(slot, kshape_absent());
}
