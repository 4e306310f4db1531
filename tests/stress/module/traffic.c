// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Readers and writers of the arenas that hold nothing but a read section. */
#include <linux/delay.h>
#include <kshape/array.h>
#include <kshape/map.h>

#include "run.h"

#define BORROWED	16
#define BORROW_US	300

static struct kshape_datum unwrapped(struct kshape_value value)
{
	struct kshape_container *wrapper = kshape_to_container(value);

	if (!wrapper)
		return to_datum(value);
	value = kshape_array_at(wrapper, 0);
	/* An empty wrapper must not pass for a missing key. */
	return to_datum(kshape_is_absent(value) ? kshape_undefined() : value);
}

static void expect_sound(struct run *run, enum arena_id arena, u32 slot, struct kshape_value value)
{
	struct kshape_datum datum = unwrapped(value);

	EXPECT(run, is_sound(arena, slot, datum), "unsound value in %s at %u: type %u, len %u\n",
	       arenas[arena].name, slot, datum.type, datum.len);
}

static struct kshape_value get_inline(struct run *run, enum arena_id arena, u32 slot,
				      struct kshape_container *container, struct kshape_value key)
{
	if (arenas[arena].type == KSHAPE_ARRAY)
		return kshape_array_at(container, slot);
	if (arena != OBJECT)
		return kshape_map_get(container, key);
	if (slot == ANCHOR_STEP)
		return kshape_site_get(run->anchor_site, container);
	return kshape_site_get_key(run->keyed_site, container, key);
}

void torture_read_slot(struct run *run, enum arena_id arena, u32 slot)
{
	struct kshape_container *container = member(run, arenas[arena].name);
	struct text text;
	struct kshape_value key = to_value(key_of(arena, slot, &text));

	if (!container)
		return;
	expect_sound(run, arena, slot, kshape_get(container, key));
	expect_sound(run, arena, slot, get_inline(run, arena, slot, container, key));
}

static void write_slot(struct run *run, enum arena_id arena, u32 slot)
{
	struct kshape_container *container = member(run, arenas[arena].name);
	struct text key_text, text;
	struct kshape_value key = to_value(key_of(arena, slot, &key_text));
	int err;

	if (!container)
		return;
	if (arena != OBJECT && !is_permanent(arena, slot) && roll_below(run, 2))
		err = kshape_delete_nowait(container, key);
	else
		err = kshape_set_nowait(container, key,
					to_value(value_for(arena, slot, FORMS, roll(run), &text)));
	EXPECT(run, !err || is_refusal(err) || (err == -ENOENT && !is_permanent(arena, slot)),
	       "writing %s at %u gave %d\n", arenas[arena].name, slot, err);
	run->request.writes += !err;
}

static void add_to_tally(struct run *run)
{
	static const s64 amounts[] = { 1, BYTES_PER_PACKET, 0 };
	struct kshape_container *tally = member(run, TALLY);
	u32 number = roll_below(run, TALLY_KEYS);
	char letter = 'a' + number;
	struct kshape_value sum;
	int err;

	if (!tally)
		return;
	if (roll_below(run, 2))
		err = kshape_count(tally, kshape_string(&letter, 1), run->counters, amounts);
	else
		err = kshape_add_nowait(tally, kshape_int(number), kshape_int(1), &sum);
	EXPECT(run, !err || is_refusal(err), "adding to the tally gave %d\n", err);
	run->request.added += !err;
}

void torture_traffic(struct run *run)
{
	enum arena_id arena = roll_below(run, ARENAS);

	torture_read_slot(run, OBJECT, ANCHOR_STEP);
	torture_read_slot(run, arena, roll_below(run, arenas[arena].slots));
	if (arenas[arena].type != KSHAPE_ARRAY)
		write_slot(run, arena, roll_below(run, arenas[arena].slots));
	add_to_tally(run);
}

static void expect_entry(struct run *run, struct walk *walk, const struct kshape_entry *entry)
{
	EXPECT(run, walk_may_meet(walk, to_datum(entry->key), unwrapped(entry->value)),
	       "unsound entry in %s\n", arenas[walk->arena].name);
}

/* What is lent must last for the whole read section, however writers replace it meanwhile. */
void torture_borrow(struct run *run)
{
	struct walk walk = { roll_below(run, ARENAS) };
	struct kshape_container *container = member(run, arenas[walk.arena].name);
	struct kshape_entry entries[BORROWED];
	struct kshape_cursor cursor = {};
	unsigned int count, i;

	if (!container)
		return;
	count = kshape_read(container, &cursor, entries, BORROWED);
	udelay(BORROW_US);
	for (i = 0; i < count; i++)
		expect_entry(run, &walk, &entries[i]);

	while (arenas[walk.arena].type <= KSHAPE_SET && !kshape_cursor_done(&cursor)) {
		struct kshape_span span = kshape_map_span(container, &cursor);

		while (kshape_span_next(&span, entries))
			expect_entry(run, &walk, entries);
	}
	EXPECT(run, !kshape_cursor_done(&cursor) || walk_may_end(&walk),
	       "a walk of %s missed slot %u\n", arenas[walk.arena].name, walk.next_anchor);
}
