// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Reading, assigning and deleting properties and elements. */
#include <ctype.h>

#include "script.h"

/* Return: The value of @key, or with an absent key the container itself; or an absent one. */
struct value lookup(struct script *script, uint32_t handle, struct kshape_datum key)
{
	struct kshape_op op = {
		.code = KSHAPE_OP_GET,
		.flags = KSHAPE_F_HANDLES,
		.handle = handle,
		.key = key,
		.buffer = (uintptr_t)script->room,
		.buffer_size = ROOM_SIZE,
	};

	return adopt(script, found(script, kshape_op(script->store, &op)) ? op.result :
									     kshape_absent());
}

uint32_t size_of(struct script *script, struct value container)
{
	struct kshape_datum itself;

	check(script, kshape_get_at(script->store, PLACE(container), &itself, NULL, 0));
	return itself.len;
}

/* Return: An array's elements kind.  In V8, anything else has holey elements, though none. */
int kind_of(struct script *script, struct value value)
{
	if (!is(value, KSHAPE_ARRAY))
		return KSHAPE_HOLEY_ELEMENTS;
	return check(script, kshape_array_kind(script->store, PLACE(value)));
}

/* Return: The index that @key is or spells, or -1. */
static int64_t to_index(struct script *script, struct value key)
{
	const char *digits;
	int64_t index = 0;

	if (is(key, KSHAPE_INT))
		return key.datum.bits < KSHAPE_LENGTH_MAX ? (int64_t)key.datum.bits : -1;
	key = to_string(script, key);
	digits = kshape_as_bytes(&key.datum);
	if (!key.datum.len || (key.datum.len > 1 && *digits == '0'))
		return -1;
	for (uint32_t i = 0; i < key.datum.len; i++) {
		index = index * 10 + digits[i] - '0';
		if (!isdigit((unsigned char)digits[i]) || index >= KSHAPE_LENGTH_MAX)
			return -1;
	}
	return index;
}

uint64_t to_length(struct script *script, struct value value)
{
	long double length = to_number(script, value);

	if (!(length >= 0 && length <= KSHAPE_LENGTH_MAX) || length != (uint64_t)length)
		throw(script, "RangeError: a length is a whole number from 0 to %u",
		      KSHAPE_LENGTH_MAX);
	return (uint64_t)length;
}

static void refuse_nullish(struct script *script, struct value holder, struct value key)
{
	if (kshape_is_nullish(holder.datum.type))
		throw(script, "TypeError: %s has no property %s", noun(holder),
		      inspect(script, key));
}

/* Return: The value, or an absent one.  Methods are not values. */
struct value find_member(struct script *script, struct value holder, struct value key)
{
	bool is_length = kshape_is_text(&key.datum, "length");
	int64_t index;

	refuse_nullish(script, holder, key);
	switch (holder.datum.type) {
	case KSHAPE_OBJECT:
		return lookup(script, handle_of(holder), to_string(script, key).datum);
	case KSHAPE_ARRAY:
		index = to_index(script, key);
		if (index >= 0)
			return lookup(script, handle_of(holder), kshape_int(index));
		if (is_length)
			return INTEGER(size_of(script, holder));
		break;
	case KSHAPE_STRING:
		index = to_index(script, key);
		if (index >= 0 && index < holder.datum.len)
			return scalar(kshape_bytes(kshape_as_bytes(&holder.datum) + index, 1));
		if (is_length)
			return INTEGER(holder.datum.len);
		break;
	case KSHAPE_MAP ... KSHAPE_SET:
		if (kshape_is_text(&key.datum, "size"))
			return INTEGER(size_of(script, holder));
	}
	return scalar(kshape_absent());
}

struct value get_member(struct script *script, struct value holder, struct value key)
{
	struct value value = find_member(script, holder, key);

	if (!value.datum.type && method_of(holder, &key.datum))
		throw(script, "TypeError: the method %s can only be called", inspect(script, key));
	return value.datum.type ? value : UNDEFINED;
}

/* Return: The key under which @holder would store a member, or an absent one if it cannot. */
static struct kshape_datum own_key(struct script *script, struct value holder, struct value key)
{
	int64_t index = is(holder, KSHAPE_ARRAY) ? to_index(script, key) : -1;

	refuse_nullish(script, holder, key);
	if (is(holder, KSHAPE_OBJECT))
		return to_string(script, key).datum;
	return index < 0 ? kshape_absent() : kshape_int(index);
}

void set_member(struct script *script, struct value holder, struct value key, struct value value)
{
	struct kshape_datum name = own_key(script, holder, key);
	int result = 0;

	if (name.type)
		result = kshape_set(script->store, handle_of(holder), name,
				    storable(script, value));
	else if (is(holder, KSHAPE_ARRAY) && kshape_is_text(&key.datum, "length"))
		result = kshape_array_set_length(script->store, PLACE(holder),
						 to_length(script, value));
	else if (!kshape_is_number(key.datum.type) || kind_of(script, holder) < KSHAPE_INT8)
		throw(script, "TypeError: %s cannot have the property %s", noun(holder),
		      inspect(script, key));
	/* A typed array ignores a store at any number that is not one of its indices. */
	if (result != -ERANGE)
		check(script, result);
}

void delete_member(struct script *script, struct value holder, struct value key)
{
	struct kshape_datum name = own_key(script, holder, key);

	if (name.type)
		found(script, kshape_delete(script->store, handle_of(holder), name));
	else if ((is(holder, KSHAPE_ARRAY) || is(holder, KSHAPE_STRING)) &&
		 find_member(script, holder, key).datum.type)
		check(script, -EPERM);
}
