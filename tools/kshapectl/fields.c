// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Picking fields out of the kernel's descriptions, which are wire objects. */
#include "kshapectl.h"

/* Return: The place of the value called @name, or one with nothing to read. */
struct kshape_reader find_field(struct kshape_reader object, const char *name)
{
	struct kshape_datum key;
	int error = kshape_wire_next(&object, &key);

	while (!error && !kshape_wire_next(&object, &key) && key.type) {
		if (kshape_is_text(&key, name))
			return object;
		error = kshape_wire_skip(&object);
	}
	return (struct kshape_reader){};
}

bool has_field(struct kshape_reader object, const char *name)
{
	return find_field(object, name).next;
}

/* Return: The scalar called @name, or %KSHAPE_ABSENT. */
struct kshape_datum field_value(struct kshape_reader object, const char *name)
{
	struct kshape_reader field = find_field(object, name);
	struct kshape_datum value;

	return kshape_wire_next(&field, &value) ? kshape_absent() : value;
}

/* Return: The count called @name, or 0. */
unsigned long long field_number(struct kshape_reader object, const char *name)
{
	return field_value(object, name).bits;
}

/* Return: The items of the array called @name, for next_item() or next_scalar(). */
struct kshape_reader field_items(struct kshape_reader object, const char *name)
{
	struct kshape_reader field = find_field(object, name);
	struct kshape_datum array;

	kshape_wire_next(&field, &array);
	return field;
}

bool next_item(struct kshape_reader *items, struct kshape_reader *item)
{
	*item = *items;
	return !kshape_wire_skip(items);
}

bool next_scalar(struct kshape_reader *items, struct kshape_datum *item)
{
	return !kshape_wire_next(items, item) && item->type;
}

size_t count_items(struct kshape_reader items)
{
	size_t count = 0;

	while (!kshape_wire_skip(&items))
		count++;
	return count;
}
