// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Making arrays and typed arrays, and the methods that are one call of the library. */
#include "script.h"

static struct value slice(struct script *script, struct value array, int64_t start, int64_t end)
{
	uint32_t handle;

	check(script, kshape_array_slice(script->store, PLACE(array), start, end, &handle));
	return adopt_handle(script, KSHAPE_ARRAY, handle);
}

static struct value holes(struct script *script, uint64_t length)
{
	uint32_t handle;

	check(script, kshape_array_new(script->store, length, &handle));
	return adopt_handle(script, KSHAPE_ARRAY, handle);
}

/* As a literal does, where an absent item is a hole. */
struct value make_array(struct script *script, const struct value *items, size_t count)
{
	bool holey = false;
	struct value array;

	for (size_t i = 0; i < count; i++)
		holey |= !items[i].datum.type;
	array = holey ? holes(script, count) : new_container(script, KSHAPE_ARRAY);
	for (size_t i = 0; i < count; i++) {
		if (!holey)
			push_item(script, array, items[i]);
		else if (items[i].datum.type)
			set_member(script, array, INTEGER(i), items[i]);
	}
	/* A literal has no room to spare, and no history of kinds. */
	return count ? slice(script, array, 0, INT64_MAX) : array;
}

static struct value array_of(const struct call *call)
{
	return make_array(call->script, call->arguments, call->count);
}

struct value construct_array(const struct call *call)
{
	if (call->count == 1 && kshape_is_number(argument(call, 0).datum.type))
		return holes(call->script, to_length(call->script, argument(call, 0)));
	return array_of(call);
}

static struct value packed_copy(struct script *script, struct value source)
{
	struct value array;
	uint32_t handle;

	if (source.datum.type >= KSHAPE_MAP && source.datum.type <= KSHAPE_OBJECT) {
		check(script, kshape_array_from(script->store, PLACE(source), &handle));
		return adopt_handle(script, KSHAPE_ARRAY, handle);
	}
	array = new_container(script, KSHAPE_ARRAY);
	if (is(source, KSHAPE_STRING) || is(source, TYPE_ITERATOR) ||
	    kshape_is_nullish(source.datum.type))
		for_each(script, source, array, push_item);
	return array;
}

static struct value array_from(const struct call *call)
{
	struct value array = packed_copy(call->script, argument(call, 0));

	return is(argument(call, 1), KSHAPE_UNDEFINED) ? array :
	       map_array(call->script, array, argument(call, 1));
}

bool is_plain_array(struct script *script, struct value value)
{
	return is(value, KSHAPE_ARRAY) && kind_of(script, value) < KSHAPE_INT8;
}

static struct value array_is_array(const struct call *call)
{
	return BOOLEAN(is_plain_array(call->script, argument(call, 0)));
}

static struct value zeros(struct script *script, uint32_t kind, uint64_t length)
{
	uint32_t handle;

	check(script, kshape_typed_array_new(script->store, kind, length, &handle));
	return adopt_handle(script, KSHAPE_ARRAY, handle);
}

/* Store the elements of @source from @start on.  The last go first, in case they do not fit. */
static void store_elements(struct script *script, struct value array, struct value source,
			   uint64_t start)
{
	struct iterator iterator = iterate(script, packed_copy(script, source));
	struct kshape_buffer *list = new_buffer(script);
	const struct kshape_datum *data;
	struct value item;

	while (next_value(script, &iterator, &item))
		list_add(script, list, item);
	data = storables(script, list_items(list), list_count(list));
	for (size_t end = list_count(list), first; end; end = first) {
		first = end > KSHAPE_VALUES_MAX ? end - KSHAPE_VALUES_MAX : 0;
		check(script, kshape_array_set_range(script->store, PLACE(array), start + first,
						     data + first, end - first));
	}
}

struct value make_typed(struct script *script, uint32_t kind, struct value source)
{
	struct value elements = packed_copy(script, source);
	struct value array = zeros(script, kind, size_of(script, elements));

	store_elements(script, array, elements, 0);
	return array;
}

struct value construct_typed(const struct call *call)
{
	if (argument(call, 0).datum.type > KSHAPE_STRING)
		return make_typed(call->script, call->variant, argument(call, 0));
	return zeros(call->script, call->variant,
		     to_length(call->script, INTEGER(integer_argument(call, 0, 0))));
}

static struct value typed_set(const struct call *call)
{
	if (is_plain_array(call->script, call->self))
		throw(call->script, "TypeError: only a typed array has the method 'set'");
	store_elements(call->script, call->self, argument(call, 0),
		       to_length(call->script, INTEGER(integer_argument(call, 1, 0))));
	return UNDEFINED;
}

static struct value array_push(const struct call *call)
{
	for (size_t i = 0; i < call->count; i++)
		push_item(call->script, call->self, call->arguments[i]);
	return INTEGER(size_of(call->script, call->self));
}

static struct value array_unshift(const struct call *call)
{
	struct script *script = call->script;

	check(script, kshape_array_unshift(script->store, PLACE(call->self),
					   storables(script, call->arguments, call->count),
					   call->count));
	return INTEGER(size_of(script, call->self));
}

static struct value array_take(const struct call *call)
{
	struct script *script = call->script;
	struct kshape_datum element;
	int result = (call->variant == KSHAPE_OP_POP ? kshape_array_pop : kshape_array_shift)
		     (script->store, PLACE(call->self), &element, script->room, ROOM_SIZE);

	return found(script, result) ? adopt(script, element) : UNDEFINED;
}

static struct value array_splice(const struct call *call)
{
	struct script *script = call->script;
	int64_t remove = integer_argument(call, 1, call->count == 1 ? INT64_MAX : 0);
	size_t count = call->count > 2 ? call->count - 2 : 0;
	uint32_t handle;

	check(script,
	      kshape_array_splice(script->store, PLACE(call->self), integer_argument(call, 0, 0),
				  remove < 0 ? 0 : remove,
				  count ? storables(script, call->arguments + 2, count) : NULL,
				  count, &handle));
	return adopt_handle(script, KSHAPE_ARRAY, handle);
}

static struct value array_slice(const struct call *call)
{
	return slice(call->script, call->self, integer_argument(call, 0, 0),
		     integer_argument(call, 1, INT64_MAX));
}

static struct value array_concat(const struct call *call)
{
	struct script *script = call->script;
	struct value whole = call->count ? call->self : slice(script, call->self, 0, INT64_MAX);

	for (size_t i = 0; i < call->count; i++) {
		struct value part = call->arguments[i];
		uint32_t handle;

		if (!is_plain_array(script, part))
			part = make_array(script, &part, 1);
		check(script,
		      kshape_array_concat(script->store, PLACE(whole), part.datum, &handle));
		whole = adopt_handle(script, KSHAPE_ARRAY, handle);
	}
	return whole;
}

static struct value array_fill(const struct call *call)
{
	struct script *script = call->script;

	check(script, kshape_array_fill(script->store, PLACE(call->self),
					storable(script, argument(call, 0)),
					integer_argument(call, 1, 0),
					integer_argument(call, 2, INT64_MAX)));
	return call->self;
}

static struct value array_search(const struct call *call)
{
	struct script *script = call->script;
	struct kshape_datum sought = storable(script, argument(call, 0));
	int64_t start = integer_argument(call, 1, 0), index;

	if (call->variant == KSHAPE_OP_INCLUDES)
		return BOOLEAN(check(script, kshape_array_includes(script->store, PLACE(call->self),
								   sought, start)));
	check(script,
	      kshape_array_index_of(script->store, PLACE(call->self), sought, start, &index));
	return INTEGER(index);
}

const struct method array_methods[] = {
	{ "push", array_push, 0 },
	{ "pop", array_take, KSHAPE_OP_POP },
	{ "shift", array_take, KSHAPE_OP_SHIFT },
	{ "unshift", array_unshift, 0 },
	{ "splice", array_splice, 0 },
	{ "slice", array_slice, 0 },
	{ "concat", array_concat, 0 },
	{ "fill", array_fill, 0 },
	{ "indexOf", array_search, KSHAPE_OP_INDEX_OF },
	{ "includes", array_search, KSHAPE_OP_INCLUDES },
	{ "set", typed_set, 0 },
	{}
};

const struct method array_statics[] = {
	{ "from", array_from, 0 },
	{ "of", array_of, 0 },
	{ "isArray", array_is_array, 0 },
	{}
};
