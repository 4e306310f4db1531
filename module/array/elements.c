// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What is the same for every form: making, counting, copying and freeing. */
#include "array/elements.h"
#include "core/number.h"

const struct kshape_form *const kshape_forms[KSHAPE_KINDS] = {
	[KSHAPE_PACKED_SMI] = &kshape_smi_form,
	[KSHAPE_HOLEY_SMI] = &kshape_holey_smi_form,
	[KSHAPE_PACKED_DOUBLE ... KSHAPE_HOLEY_DOUBLE] = &kshape_double_form,
	[KSHAPE_PACKED_ELEMENTS ... KSHAPE_HOLEY_FROZEN] = &kshape_tagged_form,
	[KSHAPE_DICTIONARY] = &kshape_sparse_form,
	[KSHAPE_INT8 ... KSHAPE_BIGUINT64] = &kshape_typed_form,
};

/**
 * kshape_kind_name() - name an elements kind
 * @kind: the kind
 *
 * Context: Any context.
 * Return: A static string, such as "HOLEY_DOUBLE".
 */
const char *kshape_kind_name(u32 kind)
{
	static const char *const names[KSHAPE_KINDS] = {
		"PACKED_SMI", "HOLEY_SMI", "PACKED_DOUBLE", "HOLEY_DOUBLE",
		"PACKED_ELEMENTS", "HOLEY_ELEMENTS", "PACKED_NONEXTENSIBLE", "HOLEY_NONEXTENSIBLE",
		"PACKED_SEALED", "HOLEY_SEALED", "PACKED_FROZEN", "HOLEY_FROZEN", "DICTIONARY",
		"INT8", "UINT8", "UINT8_CLAMPED", "INT16", "UINT16", "INT32", "UINT32",
		"FLOAT32", "FLOAT64", "BIGINT64", "BIGUINT64",
	};

	return kind < KSHAPE_KINDS ? names[kind] : "UNKNOWN";
}
EXPORT_SYMBOL_GPL(kshape_kind_name);

/* The narrowest kind that holds @value exactly. */
u32 kshape_kind_for(struct kshape_value value)
{
	return KSHAPE_PACKED_SMI + 2 * (kshape_representation_of(value) - KSHAPE_REPRESENT_SMI);
}

u64 kshape_next_index(const struct kshape_elements *elements, u64 index, u64 end)
{
	if (elements->kind == KSHAPE_DICTIONARY)
		cond_resched();
	else
		kshape_pace(index);
	return kshape_skip_holes(elements, elements->window, index, end);
}

bool kshape_has_element(const struct kshape_elements *elements, u64 index)
{
	return index < elements->window.length &&
	       (!elements->holes ||
		!kshape_is_absent(kshape_element(elements, elements->window, index)));
}

/* Return: How many of @count indices from @start are not holes. */
u32 kshape_count_elements(const struct kshape_elements *elements, u32 start, u32 count)
{
	u32 found = 0;
	u64 index;

	if (!elements->holes || count == elements->window.length)
		return count - elements->holes;
	kshape_for_each_index(index, elements, start, (u64)start + count)
		found += kshape_has_element(elements, index);
	return found;
}

static size_t elements_bytes(u32 kind, u32 capacity)
{
	return sizeof(struct kshape_elements) + kshape_forms[kind]->bytes(capacity);
}

/* The store starts with no length. */
struct kshape_elements *kshape_elements_alloc(struct kshape_store *store, u32 kind, u32 capacity,
					      enum kshape_budget budget)
{
	struct kshape_elements *elements;
	int err;

	if (kind == KSHAPE_DICTIONARY)
		capacity = 0;
	elements = kshape_alloc_as(store, elements_bytes(kind, capacity), budget);
	if (IS_ERR(elements))
		return elements;
	*elements = (struct kshape_elements){ .capacity = capacity, .kind = kind };
	err = kshape_forms[kind]->init ? kshape_forms[kind]->init(store, elements) : 0;
	if (err) {
		kshape_free(store, elements, elements_bytes(kind, capacity));
		return ERR_PTR(err);
	}
	return elements;
}

/* Frees the memory, but not the values in it. */
void kshape_elements_free(struct kshape_store *store, struct kshape_elements *elements)
{
	if (kshape_form_of(elements)->exit)
		kshape_form_of(elements)->exit(elements);
	kshape_free(store, elements, elements_bytes(elements->kind, elements->capacity));
}

void kshape_elements_release(struct kshape_reaper *reaper, struct kshape_elements *elements)
{
	if (kshape_form_of(elements)->release)
		kshape_form_of(elements)->release(reaper, elements);
}

void kshape_elements_destroy(struct kshape_reaper *reaper, void *elements)
{
	kshape_elements_release(reaper, elements);
	kshape_elements_free(reaper->store, elements);
}

/* Give up a raw element that was never stored. */
void kshape_raw_discard(struct kshape_store *store, u32 kind, u64 raw)
{
	if (kind == KSHAPE_DICTIONARY)
		kshape_sparse_discard(store, raw);
	else if (kshape_is_tagged(kind))
		kshape_drop(store, raw);
}

/* Return: 1 with a raw element for a store of @kind, 0 for a hole, or an error. */
static int copy_element(struct kshape_store *store, u32 kind, const struct kshape_elements *from,
			u64 index, enum kshape_budget budget, u64 *raw)
{
	const struct kshape_form *form = kshape_form_of(from);
	struct kshape_value value;
	int err;

	if (!form->word || !kshape_forms[kind]->word) {
		value = kshape_element(from, from->window, index);
		if (kshape_is_absent(value))
			return 0;
		return kshape_forms[kind]->encode(store, kind, value, raw) ?: 1;
	}
	*raw = form->word(from, from->window.head + index);
	if (*raw == KSHAPE_HOLE)
		return 0;
	err = kshape_word_share(*raw, 1);
	if (!err && kind == KSHAPE_DICTIONARY)
		err = kshape_sparse_wrap(store, *raw, budget, raw);
	return err ?: 1;
}

/*
 * Copy @count indices from @start to the end of a private store that has the room and
 * a kind wide enough.  It gets references of its own.  After an error, destroy it.
 */
int kshape_elements_append(struct kshape_store *store, struct kshape_elements *to,
			   const struct kshape_elements *from, u32 start, u32 count,
			   enum kshape_budget budget)
{
	const struct kshape_form *form = kshape_form_of(to);
	u64 slot = (u64)to->window.head + to->window.length, index, raw;

	to->window.length += count;
	to->holes += count;
	if (form == kshape_form_of(from) && !form->word) {
		form->move(to, slot, from, from->window.head + start, count);
		to->holes -= kshape_count_elements(from, start, count);
		return 0;
	}
	if (form->punch)
		form->punch(to, slot, count);
	kshape_for_each_index(index, from, start, (u64)start + count) {
		int ret = copy_element(store, to->kind, from, index, budget, &raw);

		if (ret < 0)
			return ret;
		if (ret) {
			form->store(to, slot + index - start, raw);
			to->holes--;
		}
		if (unlikely(fatal_signal_pending(current)))
			return -EINTR;
	}
	return 0;
}
