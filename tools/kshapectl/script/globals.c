// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Which names a script starts with, and which tables have each type's methods. */
#include "script.h"

#define TABLES_MAX 5

const struct method constructors[] = {
	{ "Object", construct_object, 0 },
	{ "Array", construct_array, 0 },
	{ "Map", construct_collection, KSHAPE_MAP },
	{ "Set", construct_collection, KSHAPE_SET },
	{ "WeakMap", construct_collection, KSHAPE_WEAKMAP },
	{ "WeakSet", construct_collection, KSHAPE_WEAKSET },
	{ "Int8Array", construct_typed, KSHAPE_INT8 },
	{ "Uint8Array", construct_typed, KSHAPE_UINT8 },
	{ "Uint8ClampedArray", construct_typed, KSHAPE_UINT8_CLAMPED },
	{ "Int16Array", construct_typed, KSHAPE_INT16 },
	{ "Uint16Array", construct_typed, KSHAPE_UINT16 },
	{ "Int32Array", construct_typed, KSHAPE_INT32 },
	{ "Uint32Array", construct_typed, KSHAPE_UINT32 },
	{ "Float32Array", construct_typed, KSHAPE_FLOAT32 },
	{ "Float64Array", construct_typed, KSHAPE_FLOAT64 },
	{ "BigInt64Array", construct_typed, KSHAPE_BIGINT64 },
	{ "BigUint64Array", construct_typed, KSHAPE_BIGUINT64 },
	{}
};

const struct namespace namespaces[] = {
	{ "Object", object_statics },
	{ "Array", array_statics },
	{ "JSON", json_statics },
	{ "console", console_statics },
	{}
};

/* Return: Tables up to a NULL. */
const struct method *const *method_tables(struct value holder)
{
	static const struct method *const tables[TYPE_ITERATOR + 1][TABLES_MAX + 1] = {
		[KSHAPE_STRING] = { string_methods },
		[KSHAPE_MAP] = { map_methods, keyed_methods, strong_methods, iterable_methods },
		[KSHAPE_SET] = { set_methods, keyed_methods, strong_methods, iterable_methods },
		[KSHAPE_ARRAY] = { array_methods, callback_methods, elementwise_methods,
				   iterable_methods, object_methods },
		[KSHAPE_OBJECT] = { object_methods },
		[KSHAPE_WEAKMAP] = { map_methods, keyed_methods },
		[KSHAPE_WEAKSET] = { set_methods, keyed_methods },
		[TYPE_ITERATOR] = { iterator_methods },
	};

	return tables[holder.datum.type];
}

const struct method *find_method(const struct method *methods, const struct kshape_datum *name)
{
	while (methods->name && !kshape_is_text(name, methods->name))
		methods++;
	return methods->name ? methods : NULL;
}

const struct method *method_of(struct value holder, const struct kshape_datum *name)
{
	const struct method *const *table = method_tables(holder), *method = NULL;

	while (*table && !method)
		method = find_method(*table++, name);
	return method;
}

/* Return: The functions of Object, JSON and the like, or NULL. */
const struct method *statics_of(const struct kshape_datum *name)
{
	const struct namespace *namespace = namespaces;

	while (namespace->name && !kshape_is_text(name, namespace->name))
		namespace++;
	return namespace->statics;
}

/* Return: NULL if @kind is not a typed array's. */
const char *typed_array_name(int kind)
{
	const struct method *method = constructors;

	while (method->name && (method->run != construct_typed || method->variant != kind))
		method++;
	return method->name;
}
