// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Operators outside functions.  Unlike the kernel, a script can compute with doubles. */
#include <math.h>
#include <sys/param.h>

#include "script.h"

/* What order_of() gives when no ordering holds. */
#define UNORDERED 2

bool is_truthy(struct value value)
{
	if (kshape_is_number(value.datum.type))
		return fabs(kshape_as_double(&value.datum)) > 0;
	if (is(value, KSHAPE_STRING))
		return value.datum.len;
	return value.datum.bits || value.cell;
}

static uint64_t id_of(struct script *script, struct value container)
{
	return field_value(kshape_reader(description(script, container)), "id").bits;
}

/* As Object.is().  Each read gives a new handle, so containers are told apart by their ids. */
bool is_identical(struct script *script, struct value a, struct value b)
{
	if (a.datum.type != b.datum.type || a.datum.type <= KSHAPE_STRING)
		return kshape_is_same(&a.datum, &b.datum);
	return a.cell == b.cell ||
	       (kshape_is_container(a.datum.type) && id_of(script, a) == id_of(script, b));
}

long double to_number(struct script *script, struct value value)
{
	if (!kshape_is_number(value.datum.type))
		throw(script, "TypeError: there is no coercion of %s to a number", noun(value));
	return kshape_as_number(&value.datum);
}

/* An index or a count: NaN is 0, a fraction is dropped, and the rest is clamped. */
int64_t integer_argument(const struct call *call, size_t index, int64_t otherwise)
{
	long double number;

	if (is(argument(call, index), KSHAPE_UNDEFINED))
		return otherwise;
	number = to_number(call->script, argument(call, index));
	return isnan(number) ? 0 : (int64_t)fminl(fmaxl(number, -0x1p62L), 0x1p62L);
}

/* Return: -1, 0, 1 or %UNORDERED. */
int order_of(struct script *script, struct value a, struct value b)
{
	long double x = a.datum.len, y = b.datum.len;

	if (kshape_is_nullish(a.datum.type) || kshape_is_nullish(b.datum.type))
		return UNORDERED;
	if (kshape_is_number(a.datum.type) && kshape_is_number(b.datum.type)) {
		x = kshape_as_number(&a.datum);
		y = kshape_as_number(&b.datum);
	} else if (is(a, KSHAPE_STRING) && is(b, KSHAPE_STRING)) {
		int order = memcmp(kshape_as_bytes(&a.datum), kshape_as_bytes(&b.datum),
				   MIN(a.datum.len, b.datum.len));

		if (order)
			return order < 0 ? -1 : 1;
	} else {
		throw(script, "TypeError: cannot order %s against %s", noun(a), noun(b));
	}
	return isunordered(x, y) ? UNORDERED : (x > y) - (x < y);
}

static bool is_strictly_equal(struct script *script, struct value a, struct value b)
{
	if (kshape_is_number(a.datum.type) && kshape_is_number(b.datum.type))
		return !order_of(script, a, b);
	return is_identical(script, a, b);
}

static double calculate(enum kshape_syntax kind, double x, double y)
{
	if (kind == KSHAPE_NODE_POWER)
		return fabs(x) == 1 && !isfinite(y) ? NAN : pow(x, y);
	if (kind == KSHAPE_NODE_MOD)
		return fmod(x, y);
	return kind == KSHAPE_NODE_ADD ? x + y : kind == KSHAPE_NODE_SUB ? x - y :
	       kind == KSHAPE_NODE_MUL ? x * y : x / y;
}

/* Return: The result for two integers, if it is one that has 64 bits; else anything larger. */
static long double calculate_exactly(enum kshape_syntax kind, long double x, long double y)
{
	switch (kind) {
	case KSHAPE_NODE_ADD:
		return x + y;
	case KSHAPE_NODE_SUB:
		return x - y;
	case KSHAPE_NODE_MUL:
		return x * y;
	case KSHAPE_NODE_DIV:
		return fmodl(x, y) == 0 ? x / y : INFINITY;
	case KSHAPE_NODE_MOD:
		return fmodl(x, y);
	default:
		return y >= 0 ? roundl(powl(x, y)) : INFINITY;
	}
}

static struct value arithmetic(struct script *script, enum kshape_syntax kind, struct value a,
			       struct value b)
{
	long double x = to_number(script, a), y = to_number(script, b);
	struct kshape_datum result = kshape_number(calculate_exactly(kind, x, y));

	if (is(a, KSHAPE_DOUBLE) || is(b, KSHAPE_DOUBLE) || result.type == KSHAPE_DOUBLE)
		result = kshape_number(calculate(kind, (double)x, (double)y));
	return scalar(result);
}

static struct value concatenate(struct script *script, struct value a, struct value b)
{
	struct kshape_buffer *text = new_buffer(script);

	put_string(script, text, a);
	put_string(script, text, b);
	return text_value(script, text);
}

static struct value type_of(struct value value)
{
	if (is(value, TYPE_FUNCTION))
		return TEXT("function");
	if (is(value, KSHAPE_NULL) || value.datum.type > KSHAPE_STRING)
		return TEXT("object");
	return TEXT(kshape_type_name(value.datum.type));
}

/* For an operator with one operand, @b is not used. */
struct value operate(struct script *script, enum kshape_syntax kind, struct value a, struct value b)
{
	int order;

	switch (kind) {
	case KSHAPE_NODE_NOT:
		return BOOLEAN(!is_truthy(a));
	case KSHAPE_NODE_NEGATE:
		return arithmetic(script, KSHAPE_NODE_MUL, a, INTEGER(-1));
	case KSHAPE_NODE_TYPEOF:
		return type_of(a);
	case KSHAPE_NODE_IS_NULLISH ... KSHAPE_NODE_IS_PRESENT:
		return BOOLEAN(kshape_is_nullish(a.datum.type) == (kind == KSHAPE_NODE_IS_NULLISH));
	case KSHAPE_NODE_EQ ... KSHAPE_NODE_NE:
		return BOOLEAN(is_strictly_equal(script, a, b) == (kind == KSHAPE_NODE_EQ));
	case KSHAPE_NODE_LT ... KSHAPE_NODE_GE:
		order = order_of(script, a, b);
		return BOOLEAN(order == (kind <= KSHAPE_NODE_LE ? -1 : 1) ||
			       (!order && (kind == KSHAPE_NODE_LE || kind == KSHAPE_NODE_GE)));
	case KSHAPE_NODE_IN:
		if (b.datum.type <= KSHAPE_STRING)
			throw(script, "TypeError: 'in' takes a container, not %s", noun(b));
		return BOOLEAN(find_member(script, b, a).datum.type || method_of(b, &a.datum));
	default:
		if (kind == KSHAPE_NODE_ADD && (is(a, KSHAPE_STRING) || is(b, KSHAPE_STRING)))
			return concatenate(script, a, b);
		return arithmetic(script, kind, a, b);
	}
}
