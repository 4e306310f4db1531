// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A writer for each arena, and a rival that writes them all. */
#include "stress.h"

#define STEPS		256
#define GROUP		40
/* A store this far past the end makes an array a dictionary. */
#define FAR_SLOT	1500

/* Early in a session an arena keeps its narrow kind and its shape. */
static bool is_late(void)
{
	return session.step >= session.role->steps / 2;
}

static struct kshape_datum fresh_value(enum arena_id arena, uint32_t slot, struct text *text)
{
	uint32_t forms = is_late() ? FORMS : 1 + 2 * FORMS * session.step / session.role->steps;

	return value_for(arena, slot, forms, random_bits(), text);
}

static struct kshape_datum wrapped(struct kshape_datum value)
{
	struct kshape_buffer *document = scratch();

	kshape_wire_begin(document, KSHAPE_ARRAY);
	kshape_wire_put(document, value);
	kshape_wire_end(document);
	return kshape_document(document);
}

static int run(enum arena_id arena, struct kshape_op *op)
{
	return kshape_op_at(session.store, at_arena(arena), op);
}

/* A container that is taken out comes with a handle. */
static void check_taken(enum arena_id arena, uint32_t slot, struct kshape_datum value)
{
	struct text text;
	uint32_t wrapper = value.bits;

	if (kshape_is_container(value.type)) {
		MUST(kshape_get(session.store, wrapper, kshape_int(0), &value, &text,
				sizeof(text)));
		MUST(kshape_close_handle(session.store, wrapper));
	}
	check_sound(arena, slot, value);
}

static void set_if_unchanged(enum arena_id arena, struct kshape_datum key,
			     struct kshape_datum value)
{
	struct text text;
	struct kshape_op *get = OP(GET, .key = key, .buffer = ADDRESS(&text),
				   .buffer_size = sizeof(text));

	if (MAY(run(arena, get), -ENOENT) || kshape_is_container(get->result.type))
		get->result = ABSENT;
	MAY(kshape_set_if(session.store, at_arena(arena), key, get->result, value), -ECANCELED);
}

static void write_slot(enum arena_id arena)
{
	uint32_t slot = random_slot(arena);
	struct text key_text, text, old;
	struct kshape_datum key = key_of(arena, slot, &key_text);
	struct kshape_datum value = fresh_value(arena, slot, &text);

	if (is_late() && arena != TYPED && !is_permanent(arena, slot) && ONE_IN(2)) {
		MAY(run(arena, OP(DELETE, .key = key)), -ENOENT);
	} else if (arena == SET || arena == TYPED || ONE_IN(2)) {
		MUST(run(arena, OP(SET, .key = key, .value = value)));
	} else if (is_late() && ONE_IN(3)) {
		MUST(run(arena, OP(SET, .key = key, .value = wrapped(value))));
	} else if (ONE_IN(2)) {
		MUST(kshape_exchange(session.store, at_arena(arena), key, value, &value, &old,
				     sizeof(old)));
		check_taken(arena, slot, value);
	} else {
		set_if_unchanged(arena, key, value);
	}
}

static void write_table(enum arena_id arena)
{
	struct text text;

	if (ONE_IN(8))
		MUST(kshape_move_to_end(session.store, at_arena(arena),
					key_of(arena, ROVER, &text)));
	else
		write_slot(arena);
}

/* Runs of keys come for half a session and go for the other, so the table grows and shrinks. */
static void write_wave(enum arena_id arena)
{
	uint32_t handle = open_member(arenas[arena].name), count = 0;
	uint32_t first = session.step * GROUP % arenas[arena].slots;
	struct text keys[GROUP], values[GROUP];
	struct kshape_pair pairs[GROUP];
	struct kshape_op ops[GROUP];
	struct kshape_many many = kshape_pairs(handle, pairs, GROUP);

	for (uint32_t i = 0, slot = first; i < GROUP; i++, slot++) {
		pairs[i].key = key_of(arena, slot, &keys[i]);
		pairs[i].value = value_for(arena, slot, ONE_IN(8) ? FORMS : FORM_DOUBLE + 1,
					   random_bits(), &values[i]);
		if (!is_permanent(arena, slot))
			ops[count++] = *OP(DELETE, .handle = handle, .key = pairs[i].key);
	}
	if (!is_late())
		MUST(kshape_set_many(session.store, &many));
	for (uint32_t i = 0, done; is_late() && i < count; i += done + 1)
		MAY(kshape_batch(session.store, ops + i, count - i, &done), -ENOENT);
	MUST(kshape_close_handle(session.store, handle));
}

static void take_oldest(enum arena_id arena)
{
	struct kshape_pair entry;
	struct text texts[2];

	if (MAY(kshape_take_oldest(session.store, at_arena(arena), &entry, texts, sizeof(texts)),
		-ENODATA))
		return;
	CHECK(slot_of(arena, entry.key) >= 0 && entry.value.type != KSHAPE_ABSENT);
	check_taken(arena, slot_of(arena, entry.key), entry.value);
}

static void write_cache(enum arena_id arena)
{
	struct text text;

	if (ONE_IN(64))
		MUST(run(arena, OP(CLEAR)));
	else if (ONE_IN(8))
		take_oldest(arena);
	else if (ONE_IN(4))
		MAY(kshape_move_to_end(session.store, at_arena(arena),
				       key_of(arena, random_slot(arena), &text)), -ENOENT);
	else
		write_slot(arena);
}

static void write_object(enum arena_id arena)
{
	uint32_t slot = anchors_end(arena) + random_below(anchors_end(arena));
	struct kshape_buffer *prototype = scratch();
	struct text key_text, text;
	struct kshape_datum key = key_of(arena, slot, &key_text);
	struct kshape_datum value = fresh_value(arena, slot, &text);

	if (ONE_IN(16)) {
		kshape_wire_begin(prototype, KSHAPE_OBJECT);
		kshape_wire_put(prototype, key);
		kshape_wire_put(prototype, value);
		kshape_wire_end(prototype);
		MUST(kshape_set_prototype(session.store, at_arena(arena),
					  kshape_document(prototype)));
	} else if (ONE_IN(16)) {
		MUST(kshape_define(session.store, at_arena(arena), key, value,
				   ONE_IN(2) ? KSHAPE_NONENUMERABLE : 0));
	} else {
		write_slot(arena);
	}
}

static void write_range(enum arena_id arena, uint32_t first, uint32_t count)
{
	struct kshape_datum values[GROUP];
	struct text texts[GROUP];

	for (uint32_t i = 0; i < count; i++)
		values[i] = fresh_value(arena, first + i, &texts[i]);
	MUST(kshape_array_set_range(session.store, at_arena(arena), first, values, count));
}

static void write_array(enum arena_id arena)
{
	uint32_t kept = anchors_end(arena);

	if (ONE_IN(8))
		write_range(arena, 0, 1 + random_below(kept));
	else if (arena != TYPED && ONE_IN(8))
		MUST(kshape_array_set_length(session.store, at_arena(arena),
					     kept + random_below(kept)));
	else if (arena != TYPED && is_late() && ONE_IN(64))
		write_range(arena, FAR_SLOT, 1);
	else
		write_slot(arena);
}

static void write_queue(enum arena_id arena)
{
	struct kshape_store *store = session.store;
	struct kshape_place *queue = at_arena(arena);
	struct text text, old;
	struct kshape_datum value = fresh_value(arena, 0, &text);
	uint32_t index = random_slot(arena), copy;

	switch (random_below(8)) {
	case 0:
		take_oldest(arena);
		break;
	case 1:
		if (!MAY(kshape_array_pop(store, queue, &value, &old, sizeof(old)), -ENOENT))
			check_taken(arena, 0, value);
		break;
	case 2:
		MUST(kshape_array_splice(store, queue, index, random_below(6), &value, 1, NULL));
		break;
	case 3:
		MUST(kshape_array_unshift(store, queue, &value, 1));
		break;
	case 4:
		MUST(kshape_array_fill(store, queue, value, index, index + 4));
		break;
	case 5:
		MUST(kshape_array_slice(store, queue, ONE_IN(2), INT64_MAX, &copy));
		publish(store, arenas[arena].name, KSHAPE_ARRAY, copy);
		break;
	default:
		MUST(kshape_push_at(store, queue, is_late() && ONE_IN(4) ? wrapped(value) : value));
	}
}

static void (*const writers[ARENAS])(enum arena_id arena) = {
	[SMALL_MAP] = write_table,
	[LARGE_MAP] = write_table,
	[CACHE] = write_cache,
	[SET] = write_table,
	[OBJECT] = write_object,
	[ARRAY] = write_array,
	[TYPED] = write_array,
	[QUEUE] = write_queue,
};

static void write_own(enum arena_id arena)
{
	if (session.step)
		writers[arena](arena);
	else
		renew_arena(session.store, arena);
}

ROLE(map_writer, STEPS, 0)
{
	write_own(SMALL_MAP);
}

ROLE(wave_writer, 2 * arenas[LARGE_MAP].slots / GROUP, 0)
{
	write_wave(LARGE_MAP);
}

ROLE(cache_writer, STEPS, 0)
{
	write_own(CACHE);
}

ROLE(set_writer, STEPS, 0)
{
	if (session.step % 4 == 1)
		write_wave(SET);
	else
		write_own(SET);
}

ROLE(object_writer, STEPS / 4, 0)
{
	write_own(OBJECT);
}

ROLE(array_writer, STEPS / 2, 0)
{
	write_own(ARRAY);
}

ROLE(typed_writer, STEPS, 0)
{
	write_own(TYPED);
}

ROLE(queue_writer, STEPS / 2, 0)
{
	write_own(QUEUE);
}

ROLE(rival_writer, STEPS, 0)
{
	enum arena_id arena = random_below(ARENAS);

	writers[arena](arena);
}
