// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The optimised tier's reads: a guard on the shape, then a load at a fixed offset. */
#include "exec/columns.h"

/* An object with a body, a shape that lacks the field, or a guard that fails. */
static noinline u64 read_field_slowly(struct kshape_code *code, u32 at, u32 row, u64 holder)
{
	const struct kshape_step *step = &code->steps[at];
	struct kshape_container *container = kshape_to_container(kshape_unpack(holder));
	struct kshape_view view;
	u32 way;

	if (is_nullish(holder)) {
		code->unfinished |= (u64)code->function->strict << row;
		return UNDEFINED_WORD;
	}
	if (!container || !kshape_is_object(container)) {
		fail_guard(code, at, row, KSHAPE_DEOPT_NOT_AN_OBJECT);
		return UNDEFINED_WORD;
	}
	view = kshape_object_view(kshape_as_object(container));
	for (way = 0; view.shape && way < step->ways; way++) {
		if (step->shapes[way] != view.shape->layout.shape_id)
			continue;
		if (step->offsets[way] >= 0)
			return READ_ONCE(view.slots[step->offsets[way]]);
		if (!view.shape->prototype)
			return UNDEFINED_WORD;
	}
	fail_guard(code, at, row, KSHAPE_DEOPT_WRONG_SHAPE);
	return UNDEFINED_WORD;
}

/* Return: An object's layout, which is a shape unless its id is 0; or NULL for any other word. */
static __always_inline const struct kshape_shape *own_layout(u64 word)
{
	const struct kshape_object *object = (const struct kshape_object *)word;

	if (unlikely(word & 7 || !kshape_is_object(&object->container)))
		return NULL;
	/* Pairs with the release in commit_change(). */
	return container_of(smp_load_acquire(&object->layout), struct kshape_shape, layout);
}

/* Return: The id of the shape of an object that has no body, or else 0. */
static __always_inline u64 own_shape(u64 word)
{
	const struct kshape_shape *shape = own_layout(word);

	return likely(shape) ? shape->layout.shape_id : 0;
}

static __always_inline u64 own_slot(u64 word, u32 offset)
{
	return READ_ONCE(((const struct kshape_object *)word)->slots[offset]);
}

/* Return: The field's offset, or -1.  Among several shapes, a branch would often guess wrong. */
static __always_inline long offset_in(const struct kshape_step *step, u32 ways, u64 shape)
{
	long offset = -1;
	u32 way;

	if (ways == 1)
		return likely(shape == step->shapes[0]) ? step->offsets[0] : -1;
#pragma GCC unroll 4
	for (way = 0; way < ways; way++)
		offset &= step->offsets[way] | -(long)(shape != step->shapes[way]);
	return offset;
}

static __always_inline void read_fields(struct kshape_code *code, u32 at, u64 rows, u32 ways)
{
	struct kshape_instruction instruction = code->function->code[at];
	const u64 *holders = read_words(code, instruction.a, rows);
	u64 *to = write_words(code, instruction.to, rows), left;
	const struct kshape_step step = code->steps[at];
	u32 row;

	kshape_for_each_row(row, rows, left) {
		long offset = offset_in(&step, ways, own_shape(holders[row]));

		to[row] = likely(offset >= 0) ? own_slot(holders[row], offset) :
						read_field_slowly(code, at, row, holders[row]);
	}
}

/*
 * Read a whole batch of like objects.  Once they have passed the guard they need no other:
 * an object's own slot never passes to another property.
 * Return: The rows that are left, from the first that is not like the rest.
 */
static u64 read_alike(struct kshape_code *code, u32 at, u64 rows)
{
	struct kshape_instruction instruction = code->function->code[at];
	struct kshape_column *from = column_of(code, instruction.a);
	u64 shape = code->steps[at].shapes[0], *to;
	u32 offset = code->steps[at].offsets[0], row;
	bool guarded = from->shape == shape;

	if (rows != U64_MAX && !guarded)
		return rows;
	read_words(code, instruction.a, rows);
	to = write_words(code, instruction.to, rows);
	if (guarded) {
		u64 left;

		kshape_for_each_row(row, rows, left)
			to[row] = own_slot(from->words[row], offset);
		return 0;
	}
#pragma GCC unroll 4
	for (row = 0; row < KSHAPE_BATCH; row++) {
		u64 holder = from->words[row];

		if (unlikely(own_shape(holder) != shape))
			return U64_MAX << row;
		to[row] = own_slot(holder, offset);
	}
	if (instruction.to != instruction.a)
		from->shape = shape;
	return 0;
}

void kshape_run_field(struct kshape_code *code, u32 at, u64 rows)
{
	if (code->steps[at].ways > 1)
		return read_fields(code, at, rows, KSHAPE_SITE_WAYS);
	if (code->steps[at].offsets[0] >= 0)
		rows = read_alike(code, at, rows);
	if (rows)
		read_fields(code, at, rows, 1);
}

/*
 * A read with too many shapes to guard, which remembers an offset for each as it goes.
 * Return: The rows that are left, whose object does not have the field in its own slots.
 */
u64 kshape_run_lookup(struct kshape_code *code, u32 at, u64 rows)
{
	struct kshape_instruction instruction = code->function->code[at];
	struct kshape_value name = code->function->sites[at]->name;
	const u64 *holders = read_words(code, instruction.a, rows);
	u64 *to = write_words(code, instruction.to, rows), rest = 0, left;
	u32 row;

	kshape_for_each_row(row, rows, left) {
		const struct kshape_shape *shape = own_layout(holders[row]);
		u64 id = shape ? shape->layout.shape_id : 0, key = id << 8 | at;
		u64 *known = &code->offsets[(id + at * 97) % ARRAY_SIZE(code->offsets)];

		if (unlikely(!id || *known >> 8 != key)) {
			int offset = id ? kshape_shape_find(shape, shape->count, name) : -1;

			if (offset < 0) {
				rest |= BIT_ULL(row);
				continue;
			}
			*known = key << 8 | offset;
		}
		to[row] = own_slot(holders[row], (u8)*known);
	}
	return rest;
}
