// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "contents.h"
#include "stamps.h"

struct stamp_bytes {
	u64 words[3];
};

/* No form has the bits of another, whether it is stored raw or as a word. */
static struct kshape_value stamp(u32 number, enum stamp_form form, struct stamp_bytes *bytes)
{
	switch (form) {
	case STAMP_SMI:
		return kshape_int(-1000 - (s64)number);
	case STAMP_DOUBLE:
		return kshape_double(0x3fd0000000000000 | (u64)number << 8);
	case STAMP_STRING:
		*bytes = (struct stamp_bytes){ { number, ~(u64)number, number } };
		return kshape_string(bytes, sizeof(*bytes));
	default:
		return kshape_uint(U64_MAX - number);
	}
}

int set_stamped(struct kshape_container *container, u32 number, enum stamp_form form)
{
	struct stamp_bytes bytes;

	return kshape_set(container, key_in(container, number), stamp(number, form, &bytes));
}

int push_stamped(struct kshape_container *array, u32 number, enum stamp_form form)
{
	struct stamp_bytes bytes;

	return kshape_push(array, stamp(number, form, &bytes));
}

bool is_stamped(struct kshape_value value, u32 number)
{
	struct stamp_bytes bytes;
	enum stamp_form form;

	for (form = 0; form < STAMP_FORMS; form++)
		if (kshape_equal(value, stamp(number, form, &bytes)))
			return true;
	return false;
}
