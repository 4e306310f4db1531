// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "exec/operators.h"

#define ELEMENT_WORK	16
#define DIGITS_MAX	21

/* The one result of typeof that needs a box. */
static struct {
	struct kshape_cell cell;
	char bytes[9];
} undefined_name = {
	{ REFCOUNT_INIT(1), 9 << KSHAPE_CELL_TYPE_BITS | KSHAPE_STRING },
	{ 'u', 'n', 'd', 'e', 'f', 'i', 'n', 'e', 'd' },
};

static struct kshape_value type_of(struct kshape_value value)
{
	if (value.type == KSHAPE_UNDEFINED)
		return kshape_string(undefined_name.bytes, sizeof(undefined_name.bytes));
	if (value.type == KSHAPE_BOOLEAN)
		return kshape_text("boolean");
	if (value.type == KSHAPE_STRING)
		return kshape_text("string");
	return kshape_is_number(value) ? kshape_text("number") : kshape_text("object");
}

/* Return: Whether @box is a constant of @function, which may be NULL, or else not a store's. */
bool kshape_is_foreign_box(const struct kshape_function *function, u64 box)
{
	u32 i;

	for (i = 0; function && i < function->constant_count; i++)
		if (function->constants[i] == box)
			return true;
	return box == kshape_cell_word(&undefined_name.cell);
}

static bool is_named(struct kshape_value key, const char *name)
{
	return kshape_equal(key, kshape_text(name));
}

/* Return: What anything but an object has under @key, or absent. */
static struct kshape_value builtin_property(struct kshape_value holder, struct kshape_value key)
{
	key = kshape_unsign_zero(key);
	switch (holder.type) {
	case KSHAPE_STRING:
		if (key.type == KSHAPE_INT && key.bits < holder.len)
			return kshape_string(kshape_bytes(&holder) +
					     array_index_nospec(key.bits, (u64)holder.len), 1);
		return is_named(key, "length") ? kshape_int(holder.len) : kshape_absent();
	case KSHAPE_ARRAY:
		return is_named(key, "length") ? kshape_int(kshape_size(holder.container)) :
						 kshape_get(holder.container, key);
	case KSHAPE_MAP:
	case KSHAPE_SET:
		return is_named(key, "size") ? kshape_int(kshape_size(holder.container)) :
					       kshape_absent();
	default:
		return kshape_absent();
	}
}

/* An integer names the property that has its digits, as in JavaScript. */
static struct kshape_value keyed_property(struct kshape_site *site, struct kshape_value holder,
					  struct kshape_value key)
{
	char digits[DIGITS_MAX + 1];

	if (holder.type != KSHAPE_OBJECT)
		return builtin_property(holder, key);
	key = kshape_unsign_zero(key);
	if (kshape_is_integer(key))
		key = kshape_string(digits, snprintf(digits, sizeof(digits),
						     key.type == KSHAPE_INT ? "%lld" : "%llu",
						     key.bits));
	return kshape_site_get_key(site, holder.container, key);
}

static int read_property(struct kshape_function *function, u32 at, struct kshape_value holder,
			 struct kshape_value key, struct kshape_operation *operation)
{
	u8 code = function->code[at].code;
	struct kshape_value value;

	if (kshape_is_nullish(holder) ? function->strict :
	    code == KSHAPE_BC_IN && !kshape_is_container_type(holder.type))
		return KSHAPE_FAULT_TYPES;
	operation->work += key.len;
	if (holder.type == KSHAPE_OBJECT &&
	    kshape_view_prototype(kshape_object_view(kshape_as_object(holder.container))))
		operation->work += kshape_inherit_work(holder.container, key);
	if (operation->work > KSHAPE_WORK_MAX)
		return KSHAPE_FAULT_WORK;
	if (code == KSHAPE_BC_GET && holder.type == KSHAPE_OBJECT)
		value = kshape_site_get(function->sites[at], holder.container);
	else
		value = keyed_property(function->sites[at], holder, key);
	if (code == KSHAPE_BC_IN)
		operation->result = kshape_bool(!kshape_is_absent(value));
	else
		operation->result = kshape_is_absent(value) ? kshape_undefined() : value;
	return 0;
}

static int string_includes(struct kshape_operation *operation)
{
	const char *text = kshape_bytes(&operation->a), *part = kshape_bytes(&operation->b);
	u32 len = operation->b.len, at, same = 0;

	for (at = 0; same < len && at + len <= operation->a.len; at++) {
		for (same = 0; same < len && text[at + same] == part[same]; same++)
			;
		operation->work += same + 1;
		if (operation->work > KSHAPE_WORK_MAX)
			return KSHAPE_FAULT_WORK;
	}
	operation->result = kshape_bool(same == len);
	return 0;
}

static int array_includes(struct kshape_operation *operation)
{
	struct kshape_container *array = operation->a.container;
	struct kshape_cursor cursor = {};
	struct kshape_entry entries[8];
	bool found = false;
	u64 elements = 0;

	while (!found && !kshape_cursor_done(&cursor)) {
		unsigned int count = kshape_read(array, &cursor, entries, ARRAY_SIZE(entries));

		elements += count;
		operation->work += count < ARRAY_SIZE(entries) && !kshape_cursor_done(&cursor) ?
				   KSHAPE_SCAN_MAX * ELEMENT_WORK :
				   count * (u64)(ELEMENT_WORK + operation->b.len);
		if (operation->work > KSHAPE_WORK_MAX)
			return KSHAPE_FAULT_WORK;
		while (count && !found)
			found = kshape_equal(entries[--count].value, operation->b);
	}
	operation->result = kshape_bool(found || (operation->b.type == KSHAPE_UNDEFINED &&
						  elements < cursor.next));
	return 0;
}

static int call_method(const struct kshape_function *function, u8 code,
		       struct kshape_operation *operation)
{
	const struct kshape_value *a = &operation->a, *b = &operation->b;

	if (kshape_is_nullish(*a) && !function->strict) {
		operation->result = kshape_undefined();
		return 0;
	}
	if (code == KSHAPE_BC_INCLUDES && a->type == KSHAPE_ARRAY)
		return array_includes(operation);
	if (a->type != KSHAPE_STRING || b->type != KSHAPE_STRING)
		return KSHAPE_FAULT_TYPES;
	if (code == KSHAPE_BC_INCLUDES)
		return string_includes(operation);
	operation->work += min(a->len, b->len);
	if (operation->work > KSHAPE_WORK_MAX)
		return KSHAPE_FAULT_WORK;
	operation->result = kshape_bool(a->len >= b->len &&
					!memcmp(kshape_bytes(a), kshape_bytes(b), b->len));
	return 0;
}

static int compare(u8 code, struct kshape_operation *operation)
{
	struct kshape_value a = operation->a, b = operation->b;
	int order;

	operation->work += min(a.len, b.len);
	if (operation->work > KSHAPE_WORK_MAX)
		return KSHAPE_FAULT_WORK;
	if (!kshape_is_ordering(code)) {
		operation->result = kshape_bool((kshape_equal(a, b) && !kshape_is_nan(a)) ==
						(code == KSHAPE_BC_EQ));
		return 0;
	}
	order = kshape_order(a, b);
	operation->result = kshape_bool(order != KSHAPE_UNORDERED &&
					kshape_ordering_holds(code, order, 0));
	return order == KSHAPE_INCOMPARABLE ? KSHAPE_FAULT_TYPES : 0;
}

/* For any instruction that sets a register.  Whichever adds work checks the limit. */
int kshape_operate(struct kshape_function *function, u32 at, struct kshape_operation *operation)
{
	u8 code = function->code[at].code;

	/* In a batch, earlier rows may have passed the limit. */
	if (operation->work > KSHAPE_WORK_MAX)
		return KSHAPE_FAULT_WORK;
	if (code == KSHAPE_BC_GET || code == KSHAPE_BC_INDEX)
		return read_property(function, at, operation->a, operation->b, operation);
	if (code >= KSHAPE_BC_EQ && code <= KSHAPE_BC_GE)
		return compare(code, operation);
	if (code >= KSHAPE_BC_ADD)
		return kshape_arithmetic(code, operation);

	switch (code) {
	case KSHAPE_BC_IN:
		return read_property(function, at, operation->b, operation->a, operation);
	case KSHAPE_BC_STARTS_WITH:
	case KSHAPE_BC_INCLUDES:
		return call_method(function, code, operation);
	case KSHAPE_BC_IS_NULLISH:
		operation->result = kshape_bool(kshape_is_nullish(operation->a));
		break;
	case KSHAPE_BC_NOT:
		operation->result = kshape_bool(!kshape_is_truthy(operation->a));
		break;
	case KSHAPE_BC_TYPEOF:
		operation->result = type_of(operation->a);
		break;
	default:
		operation->result = operation->a;
	}
	return 0;
}
