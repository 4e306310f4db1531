// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The methods of arrays that the kernel has no operation for, done an element at a time. */
#include <sys/param.h>

#include "script.h"

/* Put @value at @index, or a hole if it is absent. */
static void place(struct script *script, struct value array, int64_t index, struct value value)
{
	if (value.datum.type)
		set_member(script, array, INTEGER(index), value);
	else
		delete_member(script, array, INTEGER(index));
}

static struct value array_at(const struct call *call)
{
	int64_t index = integer_argument(call, 0, 0);

	return get_member(call->script, call->self,
			  INTEGER(index < 0 ? index + size_of(call->script, call->self) : index));
}

static void join(struct script *script, struct kshape_buffer *text, struct value array,
		 struct value separator, unsigned int depth)
{
	struct iterator iterator = iterate(script, array);
	size_t mark = script->temporaries.size;
	struct value item;

	if (depth == KSHAPE_DEPTH_MAX)
		check(script, -ELOOP);
	for (; next_value(script, &iterator, &item); release_temporaries(script, mark)) {
		if (iterator.index > 1)
			put_string(script, text, separator);
		if (is(item, KSHAPE_ARRAY))
			join(script, text, item, TEXT(","), depth + 1);
		else if (!kshape_is_nullish(item.datum.type))
			put_string(script, text, item);
	}
}

static struct value array_join(const struct call *call)
{
	struct kshape_buffer *text = new_buffer(call->script);

	join(call->script, text, call->self,
	     is(argument(call, 0), KSHAPE_UNDEFINED) ? TEXT(",") : argument(call, 0), 0);
	return text_value(call->script, text);
}

static struct value array_reverse(const struct call *call)
{
	struct script *script = call->script;
	size_t mark = script->temporaries.size;

	for (int64_t low = 0, high = size_of(script, call->self) - 1LL; low < high; low++, high--) {
		struct value first = find_member(script, call->self, INTEGER(low));

		place(script, call->self, low, find_member(script, call->self, INTEGER(high)));
		place(script, call->self, high, first);
		release_temporaries(script, mark);
	}
	return call->self;
}

static struct value array_last_index_of(const struct call *call)
{
	struct script *script = call->script;
	int64_t length = size_of(script, call->self), mark = script->temporaries.size;
	int64_t index = integer_argument(call, 1, call->count > 1 ? 0 : -1);

	for (index = index < 0 ? index + length : MIN(index, length - 1); index >= 0; index--) {
		if (is_truthy(operate(script, KSHAPE_NODE_EQ, argument(call, 0),
				      find_member(script, call->self, INTEGER(index)))))
			return INTEGER(index);
		release_temporaries(script, mark);
	}
	return INTEGER(-1);
}

/* @call->variant is whether it goes backwards, and whether it gives the index. */
#define FROM_END	1
#define GIVES_INDEX	2

/* Unlike a query, these visit holes. */
struct value array_find_slowly(const struct call *call)
{
	struct script *script = call->script;
	struct value test = expect(script, argument(call, 0), TYPE_FUNCTION);
	size_t length = size_of(script, call->self), mark = script->temporaries.size;

	for (size_t i = 0; i < length; i++, release_temporaries(script, mark)) {
		struct value index = INTEGER(call->variant & FROM_END ? length - 1 - i : i);
		struct value item = get_member(script, call->self, index);

		if (is_truthy(call_function(script, test, item, index)))
			return call->variant & GIVES_INDEX ? index : item;
	}
	return call->variant & GIVES_INDEX ? INTEGER(-1) : UNDEFINED;
}

static struct value array_reduce(const struct call *call)
{
	struct script *script = call->script;
	struct value step = expect(script, argument(call, 0), TYPE_FUNCTION), key, item;
	struct iterator iterator = { .source = call->self };
	/* A cell keeps the total, while each element's temporaries go. */
	struct value *total = &new_cell(script)->iterator.source;
	size_t mark = script->temporaries.size;

	if (call->count > 1)
		reassign(script, total, argument(call, 1));
	for (; next_pair(script, &iterator, &key, &item); release_temporaries(script, mark))
		reassign(script, total,
			 total->datum.type ? call_function(script, step, *total, item) : item);
	if (!total->datum.type)
		throw(script, "TypeError: 'reduce' of no elements needs a value to start from");
	return *total;
}

/* With no function, a typed array goes by number and any other by text.  Undefined goes last. */
static bool goes_after(const struct call *call, bool typed, struct value a, struct value b)
{
	struct script *script = call->script;
	size_t mark = script->temporaries.size;
	bool after;

	if (is(a, KSHAPE_UNDEFINED) || is(b, KSHAPE_UNDEFINED))
		return !is(b, KSHAPE_UNDEFINED);
	if (!is(argument(call, 0), KSHAPE_UNDEFINED))
		after = to_number(script, call_function(script, argument(call, 0), a, b)) > 0;
	else if (typed)
		after = order_of(script, a, b) > 0 && !order_of(script, b, b);
	else
		after = order_of(script, to_string(script, a), to_string(script, b)) > 0;
	release_temporaries(script, mark);
	return after;
}

/* Not qsort(): this must be stable, and a comparison may throw. */
static void merge_sort(const struct call *call, bool typed, struct value *items,
		       struct value *spare, size_t count)
{
	size_t half = count / 2, left = 0, right = half;

	if (!half)
		return;
	merge_sort(call, typed, items, spare, half);
	merge_sort(call, typed, items + half, spare, count - half);
	memcpy(spare, items, half * sizeof(*items));
	for (size_t to = 0; left < half; to++)
		items[to] = right < count && goes_after(call, typed, spare[left], items[right]) ?
			    items[right++] : spare[left++];
}

static struct value array_sort(const struct call *call)
{
	struct script *script = call->script;
	struct kshape_buffer *items = new_buffer(script), *keys = new_buffer(script);
	struct kshape_buffer *spare = new_buffer(script);
	struct iterator iterator = { .source = call->self };
	struct value key, item;

	while (next_pair(script, &iterator, &key, &item)) {
		list_add(script, keys, key);
		list_add(script, items, item);
	}
	check(script, kshape_buffer_append(spare, items->data, items->size));
	merge_sort(call, kind_of(script, call->self) >= KSHAPE_INT8, list_items(items),
		   list_items(spare), list_count(items));
	for (size_t i = 0; i < list_count(items); i++)
		place(script, call->self, i, list_items(items)[i]);
	/* The holes end up last. */
	for (size_t i = 0; i < list_count(keys); i++)
		if (list_items(keys)[i].datum.bits >= list_count(items))
			delete_member(script, call->self, list_items(keys)[i]);
	return call->self;
}

const struct method elementwise_methods[] = {
	{ "at", array_at, 0 },
	{ "join", array_join, 0 },
	{ "reverse", array_reverse, 0 },
	{ "lastIndexOf", array_last_index_of, 0 },
	{ "findIndex", array_find_slowly, GIVES_INDEX },
	{ "findLast", array_find_slowly, FROM_END },
	{ "findLastIndex", array_find_slowly, FROM_END | GIVES_INDEX },
	{ "reduce", array_reduce, 0 },
	{ "sort", array_sort, 0 },
	{}
};
