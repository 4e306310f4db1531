// SPDX-License-Identifier: GPL-2.0 OR MIT
/* V8's natives, such as %DebugPrint(), which show how a value is kept. */
#include "script.h"

static struct value container_argument(const struct call *call, size_t index)
{
	struct value value = argument(call, index);

	if (!kshape_is_container(value.datum.type))
		throw(call->script, "TypeError: expected a container, not %s", noun(value));
	return value;
}

static struct value has_elements(const struct call *call)
{
	return BOOLEAN(BIT(kind_of(call->script, container_argument(call, 0))) & call->variant);
}

static struct value has_fast_properties(const struct call *call)
{
	struct kshape_buffer *report = description(call->script, container_argument(call, 0));
	struct kshape_datum mode = field_value(kshape_reader(report), "mode");

	return BOOLEAN(!kshape_is_text(&mode, "dictionary"));
}

/* Dictionary objects have no shape, and in V8 those with one prototype share a map. */
static struct value have_same_map(const struct call *call)
{
	static const char *const traits[] = { "type", "kind", "shape", "prototype", "integrity" };
	struct kshape_buffer *a = description(call->script, container_argument(call, 0));
	struct kshape_buffer *b = description(call->script, container_argument(call, 1));

	for (size_t i = 0; i < COUNT(traits); i++) {
		struct kshape_datum x = field_value(kshape_reader(a), traits[i]);
		struct kshape_datum y = field_value(kshape_reader(b), traits[i]);

		if (!kshape_is_same(&x, &y))
			return BOOLEAN(false);
	}
	return BOOLEAN(true);
}

/* A function gathers feedback from the moment that it is loaded, so that is all preparing is. */
static struct value optimise(const struct call *call)
{
	uint32_t function = load_function(call->script, argument(call, 0));

	if (call->variant)
		check(call->script, kshape_function_optimise(call->script->store, function));
	return UNDEFINED;
}

static struct value debug_print(const struct call *call)
{
	struct script *script = call->script;
	struct value value = argument(call, 0);
	struct kshape_buffer *text = new_buffer(script);

	if (is(value, TYPE_FUNCTION)) {
		uint32_t function = load_function(script, value);

		check(script, print_explanation(script->store, function, value.cell->function.code,
						"function"));
	} else if (kshape_is_container(value.datum.type)) {
		check(script, print_aligned(description(script, value), stdout));
	} else {
		put(text, inspect(script, value));
		print_line(script, text, stdout);
	}
	return value;
}

#define KIND(name)	BIT(KSHAPE_##name)
#define SMI		(KIND(PACKED_SMI) | KIND(HOLEY_SMI))
#define DOUBLE		(KIND(PACKED_DOUBLE) | KIND(HOLEY_DOUBLE))
#define TAGGED		(KIND(PACKED_ELEMENTS) | KIND(HOLEY_ELEMENTS))
#define HOLEY		(KIND(HOLEY_SMI) | KIND(HOLEY_DOUBLE) | KIND(HOLEY_ELEMENTS))

const struct method natives[] = {
	{ "HasSmiElements", has_elements, SMI },
	{ "HasDoubleElements", has_elements, DOUBLE },
	{ "HasObjectElements", has_elements, TAGGED },
	{ "HasSmiOrObjectElements", has_elements, SMI | TAGGED },
	{ "HasFastElements", has_elements, SMI | DOUBLE | TAGGED },
	{ "HasHoleyElements", has_elements, HOLEY },
	{ "HasFastPackedElements", has_elements, (SMI | DOUBLE | TAGGED) & ~HOLEY },
	{ "HasPackedElements", has_elements, KIND(PACKED_ELEMENTS) },
	{ "HasDictionaryElements", has_elements, KIND(DICTIONARY) },
	{ "HasFixedInt8Elements", has_elements, KIND(INT8) },
	{ "HasFixedUint8Elements", has_elements, KIND(UINT8) },
	{ "HasFixedUint8ClampedElements", has_elements, KIND(UINT8_CLAMPED) },
	{ "HasFixedInt16Elements", has_elements, KIND(INT16) },
	{ "HasFixedUint16Elements", has_elements, KIND(UINT16) },
	{ "HasFixedInt32Elements", has_elements, KIND(INT32) },
	{ "HasFixedUint32Elements", has_elements, KIND(UINT32) },
	{ "HasFixedFloat32Elements", has_elements, KIND(FLOAT32) },
	{ "HasFixedFloat64Elements", has_elements, KIND(FLOAT64) },
	{ "HasFixedBigInt64Elements", has_elements, KIND(BIGINT64) },
	{ "HasFixedBigUint64Elements", has_elements, KIND(BIGUINT64) },
	{ "HasFastProperties", has_fast_properties, 0 },
	{ "HaveSameMap", have_same_map, 0 },
	{ "PrepareFunctionForOptimization", optimise, false },
	{ "OptimizeFunctionOnNextCall", optimise, true },
	{ "DebugPrint", debug_print, 0 },
	{}
};
