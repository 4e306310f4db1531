/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The containers that every role fights over, and what holds in them whatever is
 * written.  Processes and the test module share this file.
 */
#ifndef TESTS_STRESS_ARENAS_H
#define TESTS_STRESS_ARENAS_H

#include "proof.h"

/* Members of the root, besides the arenas. */
#define CLOCK		"clock"
#define DUEL		"duel"
#define HISTORY		"history"
#define TALLY		"tally"

#define CACHE_ENTRIES	24
#define ANCHOR_STEP	4
/* This key is moved to the end but never removed. */
#define ROVER		1

enum arena_id { SMALL_MAP, LARGE_MAP, CACHE, SET, OBJECT, ARRAY, TYPED, QUEUE, ARENAS };

/* Keys are numbered, as slots.  An arena starts with the first half of its slots. */
static const struct arena {
	const char *name;
	__u32 type;
	__u32 slots;
} arenas[ARENAS] = {
	[SMALL_MAP] = { "small", KSHAPE_MAP, 64 },
	/* More than one step of a rehash copies. */
	[LARGE_MAP] = { "large", KSHAPE_MAP, 2400 },
	[CACHE] = { "cache", KSHAPE_MAP, 64 },
	[SET] = { "set", KSHAPE_SET, 320 },
	[OBJECT] = { "object", KSHAPE_OBJECT, 16 },
	[ARRAY] = { "array", KSHAPE_ARRAY, 48 },
	[TYPED] = { "typed", KSHAPE_ARRAY, 32 },
	[QUEUE] = { "queue", KSHAPE_ARRAY, 32 },
};

/* Anchors are overwritten, but never removed or moved.  Return: The slot after the last. */
static inline __u32 anchors_end(enum arena_id arena)
{
	return arena == CACHE || arena == QUEUE ? 0 : arenas[arena].slots / 2;
}

static inline bool is_anchor(enum arena_id arena, __u32 slot)
{
	return slot < anchors_end(arena) && slot % ANCHOR_STEP == 0;
}

static inline bool is_permanent(enum arena_id arena, __u32 slot)
{
	return is_anchor(arena, slot) || (slot == ROVER && anchors_end(arena));
}

/* The elements of a queue move, so they prove only which arena they are in. */
static inline __u32 place_of(__u32 arena, __u32 slot)
{
	return arena << 16 | (arena == QUEUE ? 0 : slot);
}

/* A key that is a string ends with its slot, as four letters. */
static inline struct kshape_datum key_of(enum arena_id arena, __u32 slot, struct text *text)
{
	__u32 type = arenas[arena].type, len = slot % 7 ? 5 : 21;

	if (type == KSHAPE_ARRAY || (type != KSHAPE_OBJECT && slot % 7 > 2))
		return (struct kshape_datum){ .bits = slot, .type = KSHAPE_INT };
	memset(text->bytes, 'k', len);
	for (int i = 0; i < 4; i++)
		text->bytes[len - 4 + i] = 'a' + (slot >> 4 * i & 15);
	return string_datum(text, len);
}

/* Return: The slot, or -1 for a key that nobody writes there. */
static inline int slot_of(enum arena_id arena, struct kshape_datum key)
{
	__u16 slot = key.type == KSHAPE_INT ? key.bits : 0;
	struct text text;

	for (int i = 0; key.type == KSHAPE_STRING && key.len >= 4 && i < 4; i++)
		slot |= ((bytes_of(&key)[key.len - 4 + i] - 'a') & 15) << 4 * i;
	return is_same(key, key_of(arena, slot, &text)) ? slot : -1;
}

/* A value for @slot, in one of the first @forms forms. */
static inline struct kshape_datum value_for(enum arena_id arena, __u32 slot, __u32 forms,
					    __u64 dice, struct text *text)
{
	enum form form = arena == TYPED ? FORM_DOUBLE : (dice >> 32) % forms;

	if (arena == SET)
		return (struct kshape_datum){ .bits = true, .type = KSHAPE_BOOLEAN };
	return make_proof(place_of(arena, slot), form, dice, text);
}

/* Whether a reader may find @value at @slot.  A value may be wrapped in an array of one. */
static inline bool is_sound(enum arena_id arena, __u32 slot, struct kshape_datum value)
{
	if (value.type == KSHAPE_ABSENT)
		return !is_permanent(arena, slot);
	if (arena == SET)
		return value.type == KSHAPE_BOOLEAN && value.bits;
	if (value.type == KSHAPE_ARRAY)
		return value.len == 1;
	return is_proof(place_of(arena, slot), value);
}

/* A walk through an arena must meet each anchor once, in order. */
struct walk {
	enum arena_id arena;
	__u32 next_anchor;
};

static inline bool walk_may_meet(struct walk *walk, struct kshape_datum key,
				 struct kshape_datum value)
{
	int slot = slot_of(walk->arena, key);

	if (slot < 0 || value.type == KSHAPE_ABSENT || !is_sound(walk->arena, slot, value))
		return false;
	if (!is_anchor(walk->arena, slot))
		return true;
	walk->next_anchor += ANCHOR_STEP;
	return slot + ANCHOR_STEP == (int)walk->next_anchor;
}

static inline bool walk_may_end(const struct walk *walk)
{
	return walk->next_anchor == anchors_end(walk->arena);
}

#endif
