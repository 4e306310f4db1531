// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/sched.h>

#include "array/elements.h"
#include "core/number.h"

/**
 * kshape_kind_name() - name an elements kind
 * @kind: the kind
 *
 * Context: Any context.
 * Return: A static string, such as "HOLEY_DOUBLE".
 */
const char *kshape_kind_name(enum kshape_kind kind)
{
	static const char *const names[KSHAPE_KINDS] = {
		"PACKED_SMI", "HOLEY_SMI", "PACKED_DOUBLE", "HOLEY_DOUBLE",
		"PACKED_ELEMENTS", "HOLEY_ELEMENTS",
	};

	return names[kind];
}
EXPORT_SYMBOL_GPL(kshape_kind_name);

/* The narrowest kind that holds @value exactly. */
enum kshape_kind kshape_kind_for(struct kshape_value value)
{
	u64 bits;

	if (value.type == KSHAPE_INT && value.integer == (s32)value.integer)
		return KSHAPE_PACKED_SMI;
	return kshape_exact_double(value, &bits) ? KSHAPE_PACKED_DOUBLE : KSHAPE_PACKED_ELEMENTS;
}

static size_t elements_bytes(enum kshape_kind kind, u32 capacity)
{
	return sizeof(struct kshape_elements) +
	       kshape_forms[kind / 2].bytes(capacity, kind & KSHAPE_HOLEY);
}

struct kshape_elements *kshape_elements_alloc(struct kshape_store *store, enum kshape_kind kind,
					      u32 capacity, enum kshape_budget budget)
{
	struct kshape_elements *elements;

	elements = kshape_alloc_as(store, elements_bytes(kind, capacity), budget);
	if (!IS_ERR(elements))
		*elements = (struct kshape_elements){ .capacity = capacity, .kind = kind };
	return elements;
}

/* Frees the memory, but not the values in it. */
void kshape_elements_free(struct kshape_store *store, struct kshape_elements *elements)
{
	kshape_free(store, elements, elements_bytes(elements->kind, elements->capacity));
}

void kshape_elements_release(struct kshape_reaper *reaper, struct kshape_elements *elements)
{
	if (kshape_is_tagged(elements))
		kshape_reap_slots(reaper, elements->slots, elements->length);
}

static int widen(struct kshape_store *store, struct kshape_elements *to,
		 const struct kshape_elements *from)
{
	const struct kshape_form *form = kshape_form_of(to);
	u32 slot;

	for (slot = 0; slot < from->length; slot++) {
		struct kshape_value value = kshape_form_of(from)->load(from, slot);
		u64 raw;
		int err;

		if (slot % KSHAPE_SCAN_MAX == 0)
			cond_resched();
		if (kshape_is_absent(value)) {
			form->punch(to, slot, 1);
			continue;
		}
		err = form->encode(store, value, &raw);
		if (err) {
			while (slot--)
				kshape_drop(store, kshape_slot_word(to, slot));
			return err;
		}
		form->store(to, slot, raw);
	}
	return 0;
}

/* Make a store of a kind no narrower, which takes over the values of @from. */
struct kshape_elements *kshape_elements_convert(struct kshape_store *store,
						const struct kshape_elements *from,
						enum kshape_kind kind, u32 capacity,
						enum kshape_budget budget)
{
	struct kshape_elements *to = kshape_elements_alloc(store, kind, capacity, budget);
	int err = 0;

	if (IS_ERR(to))
		return to;
	if (kshape_form_of(to) == kshape_form_of(from))
		kshape_form_of(to)->copy(to, from, from->length);
	else
		err = widen(store, to, from);
	if (err) {
		kshape_elements_free(store, to);
		return ERR_PTR(err);
	}
	to->length = from->length;
	to->holes = from->holes;
	return to;
}
