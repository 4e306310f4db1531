// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The functions of Object. */
#include "script.h"

/* A descriptor's fields, in the order that JavaScript gives them. */
static const struct {
	const char *name;
	uint32_t denial;
} attribute_fields[] = {
	{ "writable", KSHAPE_NONWRITABLE },
	{ "enumerable", KSHAPE_NONENUMERABLE },
	{ "configurable", KSHAPE_NONCONFIGURABLE },
};

static struct value subject(const struct call *call)
{
	if (kshape_is_nullish(argument(call, 0).datum.type))
		throw(call->script, "TypeError: expected an object, not %s",
		      noun(argument(call, 0)));
	return argument(call, 0);
}

/* Go through own properties, as names and values.  The entries of a Map are none. */
bool next_property(struct script *script, struct iterator *iterator, struct value *name,
		   struct value *value)
{
	struct value source = iterator->source;

	if (is(source, KSHAPE_STRING)) {
		*name = INTEGER(iterator->index++);
		*value = find_member(script, source, *name);
		if (!value->datum.type)
			return false;
	} else if (!(is(source, KSHAPE_OBJECT) || is(source, KSHAPE_ARRAY)) ||
		   !next_pair(script, iterator, name, value)) {
		return false;
	}
	*name = to_string(script, *name);
	return true;
}

void assign_members(struct script *script, struct value target, struct value source)
{
	struct iterator iterator = { .source = source };
	size_t mark = script->temporaries.size;
	struct value name, value;

	for (; next_property(script, &iterator, &name, &value); release_temporaries(script, mark))
		set_member(script, target, name, value);
}

struct value construct_object(const struct call *call)
{
	if (kshape_is_nullish(argument(call, 0).datum.type))
		return new_container(call->script, KSHAPE_OBJECT);
	return expect(call->script, argument(call, 0), KSHAPE_OBJECT);
}

static struct value list_properties(const struct call *call, uint32_t cursor_flags)
{
	struct script *script = call->script;
	struct iterator iterator = { .source = subject(call), .cursor.flags = cursor_flags };
	struct value array = new_container(script, KSHAPE_ARRAY), entry[2];
	size_t mark = script->temporaries.size;

	while (next_property(script, &iterator, &entry[PART_KEYS], &entry[PART_VALUES])) {
		push_item(script, array, call->variant == PART_ENTRIES ?
			  make_array(script, entry, COUNT(entry)) : entry[call->variant]);
		release_temporaries(script, mark);
	}
	return array;
}

static struct value object_list(const struct call *call)
{
	uint32_t handle;

	if (call->variant != PART_KEYS || !is(subject(call), KSHAPE_OBJECT))
		return list_properties(call, 0);
	check(call->script, kshape_keys(call->script->store, PLACE(subject(call)), &handle));
	return adopt_handle(call->script, KSHAPE_ARRAY, handle);
}

static struct value object_own_names(const struct call *call)
{
	struct value names = list_properties(call, KSHAPE_CURSOR_ALL);

	if (is_plain_array(call->script, subject(call)))
		push_item(call->script, names, TEXT("length"));
	return names;
}

static struct value object_assign(const struct call *call)
{
	for (size_t i = 1; i < call->count; i++)
		assign_members(call->script, subject(call), call->arguments[i]);
	return subject(call);
}

static struct value object_from_entries(const struct call *call)
{
	struct value object = new_container(call->script, KSHAPE_OBJECT);

	for_each(call->script, argument(call, 0), object, add_entry);
	return object;
}

/* Return: The attributes of an own property, or -1. */
static int attributes_of(struct script *script, struct value object, struct value key)
{
	int result = kshape_attributes(script->store, PLACE(expect(script, object, KSHAPE_OBJECT)),
				       to_string(script, key).datum);

	return found(script, result) ? result : -1;
}

static bool has_own(struct script *script, struct value holder, struct value key)
{
	if (is(holder, KSHAPE_OBJECT))
		return attributes_of(script, holder, key) >= 0;
	return (is(holder, KSHAPE_ARRAY) || is(holder, KSHAPE_STRING)) &&
	       find_member(script, holder, key).datum.type;
}

static struct value object_has_own(const struct call *call)
{
	return BOOLEAN(has_own(call->script, subject(call), argument(call, 1)));
}

static struct value object_has_own_property(const struct call *call)
{
	return BOOLEAN(has_own(call->script, call->self, argument(call, 0)));
}

/* What @descriptor leaves out stays as it is, and in a new property is denied. */
static void define(struct script *script, struct value object, struct value key,
		   struct value descriptor)
{
	uint32_t attributes = attributes_of(script, object, key) &
			      (KSHAPE_NONWRITABLE | KSHAPE_NONENUMERABLE | KSHAPE_NONCONFIGURABLE);

	expect(script, descriptor, KSHAPE_OBJECT);
	if (find_member(script, descriptor, TEXT("get")).datum.type ||
	    find_member(script, descriptor, TEXT("set")).datum.type)
		throw(script, "TypeError: accessors are not supported");
	for (size_t i = 0; i < COUNT(attribute_fields); i++) {
		struct value field =
			find_member(script, descriptor, TEXT(attribute_fields[i].name));

		if (is_truthy(field))
			attributes &= ~attribute_fields[i].denial;
		else if (field.datum.type)
			attributes |= attribute_fields[i].denial;
	}
	check(script,
	      kshape_define(script->store, PLACE(object), to_string(script, key).datum,
			    find_member(script, descriptor, TEXT("value")).datum, attributes));
}

static struct value object_define_property(const struct call *call)
{
	define(call->script, subject(call), argument(call, 1), argument(call, 2));
	return subject(call);
}

static struct value define_all(struct script *script, struct value object, struct value descriptors)
{
	struct iterator iterator = { .source = expect(script, descriptors, KSHAPE_OBJECT) };
	struct value name, descriptor;

	while (next_property(script, &iterator, &name, &descriptor))
		define(script, object, name, descriptor);
	return object;
}

static struct value object_define_properties(const struct call *call)
{
	return define_all(call->script, subject(call), argument(call, 1));
}

static struct value descriptor_of(struct script *script, struct value object, struct value key)
{
	int attributes = attributes_of(script, object, key);
	struct value descriptor;

	if (attributes < 0)
		return UNDEFINED;
	descriptor = new_container(script, KSHAPE_OBJECT);
	set_member(script, descriptor, TEXT("value"), get_member(script, object, key));
	for (size_t i = 0; i < COUNT(attribute_fields); i++)
		set_member(script, descriptor, TEXT(attribute_fields[i].name),
			   BOOLEAN(!(attributes & attribute_fields[i].denial)));
	return descriptor;
}

static struct value object_descriptor(const struct call *call)
{
	return descriptor_of(call->script, subject(call), argument(call, 1));
}

static struct value object_descriptors(const struct call *call)
{
	struct script *script = call->script;
	struct iterator iterator = { .source = subject(call), .cursor.flags = KSHAPE_CURSOR_ALL };
	struct value all = new_container(script, KSHAPE_OBJECT), name, value;

	while (next_property(script, &iterator, &name, &value))
		set_member(script, all, name, descriptor_of(script, iterator.source, name));
	return all;
}

static struct value inherit(struct script *script, struct value object, struct value prototype)
{
	int result;

	if (!is(prototype, KSHAPE_NULL))
		expect(script, prototype, KSHAPE_OBJECT);
	result = kshape_set_prototype(script->store, PLACE(expect(script, object, KSHAPE_OBJECT)),
				      prototype.datum);
	if (result == -ELOOP)
		throw(script,
		      "TypeError: the prototypes would form a cycle, or a chain of more than %d",
		      KSHAPE_DEPTH_MAX);
	check(script, result);
	return object;
}

static struct value object_create(const struct call *call)
{
	struct script *script = call->script;
	struct value object =
		inherit(script, new_container(script, KSHAPE_OBJECT), argument(call, 0));

	return is(argument(call, 1), KSHAPE_UNDEFINED) ? object :
	       define_all(script, object, argument(call, 1));
}

static struct value object_set_prototype(const struct call *call)
{
	return inherit(call->script, subject(call), argument(call, 1));
}

static struct value object_prototype(const struct call *call)
{
	struct script *script = call->script;
	struct kshape_datum prototype;

	check(script,
	      kshape_prototype(script->store, PLACE(expect(script, subject(call), KSHAPE_OBJECT)),
			       &prototype));
	return adopt(script, prototype);
}

/* Return: The level that the first argument then has.  A scalar is as good as frozen. */
static int raise_integrity(const struct call *call, uint32_t level)
{
	struct value value = argument(call, 0);

	if (!kshape_is_container(storable(call->script, value).type))
		return KSHAPE_FROZEN;
	return check(call->script, kshape_restrict(call->script->store, PLACE(value), level));
}

static struct value object_restrict(const struct call *call)
{
	raise_integrity(call, call->variant);
	return argument(call, 0);
}

static struct value object_has_integrity(const struct call *call)
{
	int level = raise_integrity(call, KSHAPE_EXTENSIBLE);

	return BOOLEAN(call->variant ? level >= call->variant : level == KSHAPE_EXTENSIBLE);
}

static struct value object_is(const struct call *call)
{
	return BOOLEAN(is_identical(call->script, argument(call, 0), argument(call, 1)));
}

const struct method object_methods[] = {
	{ "hasOwnProperty", object_has_own_property, 0 },
	{}
};

const struct method object_statics[] = {
	{ "keys", object_list, PART_KEYS },
	{ "values", object_list, PART_VALUES },
	{ "entries", object_list, PART_ENTRIES },
	{ "getOwnPropertyNames", object_own_names, PART_KEYS },
	{ "assign", object_assign, 0 },
	{ "fromEntries", object_from_entries, 0 },
	{ "hasOwn", object_has_own, 0 },
	{ "defineProperty", object_define_property, 0 },
	{ "defineProperties", object_define_properties, 0 },
	{ "getOwnPropertyDescriptor", object_descriptor, 0 },
	{ "getOwnPropertyDescriptors", object_descriptors, 0 },
	{ "create", object_create, 0 },
	{ "setPrototypeOf", object_set_prototype, 0 },
	{ "getPrototypeOf", object_prototype, 0 },
	{ "preventExtensions", object_restrict, KSHAPE_NONEXTENSIBLE },
	{ "seal", object_restrict, KSHAPE_SEALED },
	{ "freeze", object_restrict, KSHAPE_FROZEN },
	{ "isExtensible", object_has_integrity, KSHAPE_EXTENSIBLE },
	{ "isSealed", object_has_integrity, KSHAPE_SEALED },
	{ "isFrozen", object_has_integrity, KSHAPE_FROZEN },
	{ "is", object_is, 0 },
	{}
};
