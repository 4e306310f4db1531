// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "core/word.h"

u64 __kshape_pack_immediate(struct kshape_value value)
{
	return kshape_immediate_word(value);
}

/* The caller fills in the bytes. */
struct kshape_string *kshape_string_alloc(struct kshape_store *store, u32 len,
					  enum kshape_budget budget)
{
	struct kshape_string *string;

	BUILD_BUG_ON(KSHAPE_STRING_MAX > KSHAPE_ID_MAX);
	if (len > KSHAPE_STRING_MAX)
		return ERR_PTR(-EMSGSIZE);
	string = kshape_alloc_as(store, struct_size(string, bytes, len), budget);
	if (!IS_ERR(string))
		kshape_cell_init(&string->cell, KSHAPE_STRING, len);
	return string;
}

static struct kshape_cell *box_string(struct kshape_store *store, struct kshape_value value,
				      enum kshape_budget budget)
{
	struct kshape_string *string = kshape_string_alloc(store, value.len, budget);

	if (IS_ERR(string))
		return ERR_CAST(string);
	memcpy(string->bytes, kshape_bytes(&value), value.len);
	return &string->cell;
}

static struct kshape_cell *box_number(struct kshape_store *store, struct kshape_value value,
				      enum kshape_budget budget)
{
	struct kshape_number *number = kshape_alloc_as(store, sizeof(*number), budget);

	if (IS_ERR(number))
		return ERR_CAST(number);
	kshape_cell_init(&number->cell, value.type, 0);
	number->bits = value.bits;
	return &number->cell;
}

static struct kshape_cell *share_container(struct kshape_store *store,
					   struct kshape_container *container)
{
	if (!container)
		return ERR_PTR(-EINVAL);
	if (kshape_store_of(container) != store)
		return ERR_PTR(-EXDEV);
	if (kshape_word_share(kshape_cell_word(&container->cell), 1))
		return ERR_PTR(-EOVERFLOW);
	return &container->cell;
}

int kshape_pack_cell(struct kshape_store *store, struct kshape_value value, u64 *word,
		     enum kshape_budget budget)
{
	struct kshape_cell *cell;

	if (value.type == KSHAPE_STRING)
		cell = box_string(store, value, budget);
	else if (kshape_is_number(value))
		cell = box_number(store, value, budget);
	else if (value.type == KSHAPE_BOX)
		cell = kshape_word_cell(kshape_word_hold(value.bits));
	else
		cell = share_container(store, kshape_to_container(value));
	if (IS_ERR(cell))
		return PTR_ERR(cell);
	*word = kshape_cell_word(cell);
	return 0;
}

void kshape_box_put(struct kshape_store *store, struct kshape_cell *box)
{
	if (!refcount_dec_and_test(&box->refs))
		return;
	if (kshape_cell_type(box) == KSHAPE_STRING)
		kshape_free(store, box, sizeof(struct kshape_string) + kshape_cell_extra(box));
	else
		kshape_free(store, box, sizeof(struct kshape_number));
}

static struct kshape_value unpack_cell(struct kshape_cell *cell)
{
	u32 type = kshape_cell_type(cell);

	if (type == KSHAPE_STRING)
		return kshape_string(container_of(cell, struct kshape_string, cell)->bytes,
				     kshape_cell_extra(cell));
	if (type < KSHAPE_STRING)
		return __kshape_value(type, container_of(cell, struct kshape_number, cell)->bits);
	return kshape_ref(container_of(cell, struct kshape_container, cell));
}

/* The rest of kshape_unpack(): every word but an integer.  The hole comes out as absent. */
struct kshape_value __kshape_unpack(u64 word)
{
	u32 detail = word >> 3 & 7;

	if ((word & 3) == KSHAPE_WORD_DOUBLE)
		return __kshape_value(KSHAPE_DOUBLE, kshape_word_double(word));
	if ((word & 7) == KSHAPE_WORD_STRING)
		return __kshape_sized(KSHAPE_STRING, (__force u64)cpu_to_le64(word >> 8), detail);
	if ((word & 7) == KSHAPE_WORD_ODDBALL)
		return __kshape_value(detail, word >> 8);
	return word == KSHAPE_HOLE ? kshape_absent() : unpack_cell(kshape_word_cell(word));
}
EXPORT_SYMBOL_GPL(__kshape_unpack);

/**
 * kshape_value_put() - give up a value that was taken out of a container
 * @store: its store
 * @value: as from kshape_array_pop()
 *
 * Context: Process context.  May sleep.
 */
void kshape_value_put(struct kshape_store *store, struct kshape_value value)
{
	kshape_retire(store, kshape_lender(value));
}
EXPORT_SYMBOL_GPL(kshape_value_put);

/**
 * kshape_equal() - compare two values as keys are compared (SameValueZero)
 * @a: one value
 * @b: the other
 *
 * Context: Any context.
 * Return: Whether they are one key.  NaN equals NaN, -0 equals 0, and a container
 * equals only itself.
 */
bool kshape_equal(struct kshape_value a, struct kshape_value b)
{
	a = kshape_unsign_zero(a);
	b = kshape_unsign_zero(b);
	if (a.type != b.type || a.len != b.len)
		return false;
	return a.bits == b.bits || (kshape_is_long_string(a) && !memcmp(a.bytes, b.bytes, a.len));
}
EXPORT_SYMBOL_GPL(kshape_equal);
