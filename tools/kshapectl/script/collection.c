// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Maps, Sets, their weak forms, and iterators. */
#include "script.h"

/* Move a kernel cursor on by one entry.  It passes over holes. */
bool next_pair(struct script *script, struct iterator *iterator, struct value *key,
	       struct value *value)
{
	struct kshape_pair pair;
	struct kshape_many many = kshape_pairs(handle_of(iterator->source), &pair, 1);

	many.flags = KSHAPE_F_HANDLES;
	many.buffer = (uintptr_t)script->room;
	many.buffer_size = ROOM_SIZE;
	many.cursor = iterator->cursor;
	check(script, kshape_read(script->store, &many));
	iterator->cursor = many.cursor;
	if (many.done) {
		*key = adopt(script, pair.key);
		*value = is(iterator->source, KSHAPE_SET) ? *key : adopt(script, pair.value);
	}
	return many.done;
}

static bool next_indexed(struct script *script, struct iterator *iterator, struct value *key,
			 struct value *value)
{
	struct value source = iterator->source;
	bool is_string = is(source, KSHAPE_STRING);

	*key = INTEGER(iterator->index);
	if (iterator->index >= (is_string ? source.datum.len : size_of(script, source))) {
		/* Once done it stays done, even if the array grows. */
		iterator->index = KSHAPE_LENGTH_MAX;
		return false;
	}
	if (is_string) {
		const char *bytes = kshape_as_bytes(&source.datum), *at = bytes + iterator->index;

		*value = adopt(script,
			       kshape_bytes(at, character_size(at, bytes + source.datum.len)));
	} else {
		*value = get_member(script, source, *key);
	}
	iterator->index += is_string ? value->datum.len : 1;
	return true;
}

bool next_value(struct script *script, struct iterator *iterator, struct value *item)
{
	struct value entry[2];

	if (is(iterator->source, TYPE_ITERATOR))
		iterator = &iterator->source.cell->iterator;
	if (is(iterator->source, KSHAPE_MAP) || is(iterator->source, KSHAPE_SET) ?
	    !next_pair(script, iterator, &entry[PART_KEYS], &entry[PART_VALUES]) :
	    !next_indexed(script, iterator, &entry[PART_KEYS], &entry[PART_VALUES]))
		return false;
	*item = iterator->part == PART_ENTRIES ? make_array(script, entry, COUNT(entry)) :
						 entry[iterator->part];
	return true;
}

/* Start on what for...of would visit. */
struct iterator iterate(struct script *script, struct value iterable)
{
	if (!is(iterable, TYPE_ITERATOR) &&
	    (iterable.datum.type < KSHAPE_STRING || iterable.datum.type > KSHAPE_ARRAY))
		throw(script, "TypeError: %s is not iterable", noun(iterable));
	return (struct iterator){
		.source = iterable,
		.part = is(iterable, KSHAPE_MAP) ? PART_ENTRIES : PART_VALUES,
		.cursor.flags = KSHAPE_CURSOR_FOLLOW,
	};
}

/* Each item is released once it is taken, so any number of them will do. */
void for_each(struct script *script, struct value iterable, struct value target,
	      void (*take)(struct script *script, struct value target, struct value item))
{
	struct iterator iterator = iterate(script, iterable);
	size_t mark = script->temporaries.size;
	struct value item;

	for (; next_value(script, &iterator, &item); release_temporaries(script, mark))
		take(script, target, item);
}

/* keys(), values() and entries(). */
static struct value make_iterator(const struct call *call)
{
	struct cell *cell = new_cell(call->script);

	cell->iterator =
		(struct iterator){ .part = call->variant, .cursor.flags = KSHAPE_CURSOR_FOLLOW };
	reassign(call->script, &cell->iterator.source, call->self);
	return (struct value){ { .type = TYPE_ITERATOR }, cell };
}

static struct value iterator_next(const struct call *call)
{
	struct value item = UNDEFINED, result = new_container(call->script, KSHAPE_OBJECT);
	bool more = next_value(call->script, &call->self.cell->iterator, &item);

	set_member(call->script, result, TEXT("value"), item);
	set_member(call->script, result, TEXT("done"), BOOLEAN(!more));
	return result;
}

static struct kshape_datum new_key(struct script *script, struct value target, struct value key)
{
	if (target.datum.type >= KSHAPE_WEAKMAP && key.datum.type <= KSHAPE_STRING)
		throw(script, "TypeError: the key in %s is a container, not %s", noun(target),
		      noun(key));
	return storable(script, key);
}

/* For an array or either kind of Set. */
void push_item(struct script *script, struct value target, struct value item)
{
	check(script, kshape_push(script->store, handle_of(target), new_key(script, target, item)));
}

static void set_entry(struct script *script, struct value target, struct value key,
		      struct value value)
{
	if (is(target, KSHAPE_OBJECT))
		key = to_string(script, key);
	check(script, kshape_set(script->store, handle_of(target), new_key(script, target, key),
				 storable(script, value)));
}

/* Add [key, value] to an object or either kind of Map. */
void add_entry(struct script *script, struct value target, struct value entry)
{
	if (entry.datum.type <= KSHAPE_STRING)
		throw(script, "TypeError: an entry is [key, value], not %s", noun(entry));
	set_entry(script, target, get_member(script, entry, INTEGER(0)),
		  get_member(script, entry, INTEGER(1)));
}

struct value construct_collection(const struct call *call)
{
	struct value collection = new_container(call->script, call->variant);
	bool has_values = call->variant == KSHAPE_MAP || call->variant == KSHAPE_WEAKMAP;

	if (!kshape_is_nullish(argument(call, 0).datum.type))
		for_each(call->script, argument(call, 0), collection,
			 has_values ? add_entry : push_item);
	return collection;
}

static struct value find_entry(const struct call *call)
{
	return lookup(call->script, handle_of(call->self),
		      storable(call->script, argument(call, 0)));
}

static struct value collection_get(const struct call *call)
{
	struct value value = find_entry(call);

	return value.datum.type ? value : UNDEFINED;
}

static struct value collection_has(const struct call *call)
{
	return BOOLEAN(find_entry(call).datum.type);
}

static struct value collection_set(const struct call *call)
{
	set_entry(call->script, call->self, argument(call, 0), argument(call, 1));
	return call->self;
}

static struct value collection_add(const struct call *call)
{
	push_item(call->script, call->self, argument(call, 0));
	return call->self;
}

static struct value collection_delete(const struct call *call)
{
	struct script *script = call->script;

	return BOOLEAN(found(script, kshape_delete(script->store, handle_of(call->self),
						   storable(script, argument(call, 0)))));
}

static struct value collection_clear(const struct call *call)
{
	check(call->script, kshape_clear(call->script->store, handle_of(call->self)));
	return UNDEFINED;
}

const struct method keyed_methods[] = {
	{ "has", collection_has, 0 },
	{ "delete", collection_delete, 0 },
	{}
};

const struct method map_methods[] = {
	{ "get", collection_get, 0 },
	{ "set", collection_set, 0 },
	{}
};

const struct method set_methods[] = {
	{ "add", collection_add, 0 },
	{}
};

const struct method strong_methods[] = {
	{ "clear", collection_clear, 0 },
	{}
};

const struct method iterable_methods[] = {
	{ "keys", make_iterator, PART_KEYS },
	{ "values", make_iterator, PART_VALUES },
	{ "entries", make_iterator, PART_ENTRIES },
	{}
};

const struct method iterator_methods[] = {
	{ "next", iterator_next, 0 },
	{}
};
