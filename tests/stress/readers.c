// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Every way for a process to read an arena. */
#include <glob.h>

#include "stress.h"

#define GROUP 32

static _Noreturn void fail_value(enum arena_id arena, int slot, struct kshape_datum value)
{
	fail(HERE, "unsound value in %s at %d: type %u, bits %#llx, len %u", arenas[arena].name,
	     slot, value.type, value.bits, value.len);
}

void check_sound(enum arena_id arena, uint32_t slot, struct kshape_datum value)
{
	if (!is_sound(arena, slot, value))
		fail_value(arena, slot, value);
}

void check_entry(struct walk *walk, struct kshape_datum key, struct kshape_datum value)
{
	uint32_t due = walk->next_anchor;
	int slot = slot_of(walk->arena, key);

	if (walk_may_meet(walk, key, value))
		return;
	if (walk->next_anchor == due)
		fail_value(walk->arena, slot, value);
	fail(HERE, "a walk of %s met slot %d instead of %u", arenas[walk->arena].name, slot, due);
}

void check_end(const struct walk *walk)
{
	if (!walk_may_end(walk))
		fail(HERE, "a walk of %s missed slot %u", arenas[walk->arena].name,
		     walk->next_anchor);
}

struct kshape_datum next_unwrapped(struct kshape_reader *reader)
{
	struct kshape_datum value = next_item(reader);

	if (value.type == KSHAPE_ARRAY) {
		value = next_item(reader);
		CHECK_EQ(next_item(reader).type, KSHAPE_ABSENT);
	}
	return value;
}

void check_dump(struct kshape_store *store, enum arena_id arena)
{
	struct kshape_buffer *document = scratch();
	struct walk walk = { .arena = arena };
	struct kshape_reader reader;
	struct kshape_datum item;

	MUST(kshape_dump(store, at_arena(arena), document));
	reader = kshape_reader(document);
	CHECK_EQ(next_item(&reader).type, arenas[arena].type);
	for (uint32_t index = 0; (item = next_unwrapped(&reader)).type != KSHAPE_ABSENT; index++) {
		if (arenas[arena].type != KSHAPE_ARRAY)
			check_entry(&walk, item,
				    arena == SET ? kshape_bool(true) : next_unwrapped(&reader));
		else if (item.type != KSHAPE_UNDEFINED || arena != ARRAY)
			check_entry(&walk, kshape_int(index), item);
	}
	check_end(&walk);
}

ROLE(key_reader, 256, 0)
{
	enum arena_id arena = random_below(ARENAS);
	uint32_t slot = ONE_IN(4) ? ROVER : random_slot(arena);
	struct text key, text;
	struct kshape_op *op = OP(GET, .key = key_of(arena, slot, &key), .buffer = ADDRESS(&text),
				  .buffer_size = sizeof(text));

	MAY(kshape_op_at(session.store, at_arena(arena), op),
	    is_permanent(arena, slot) ? 0 : -ENOENT);
	check_sound(arena, slot, op->result);
}

/* Its inline caches meet every shape that the object goes through. */
ROLE(cached_reader, 256, 0)
{
	static uint32_t prepared, slot;
	struct kshape_buffer *path = scratch();
	struct kshape_datum value;
	struct text text;

	if (session.step % 64 == 0) {
		slot = random_slot(OBJECT);
		kshape_wire_put(path, kshape_string(arenas[OBJECT].name));
		kshape_wire_put(path, key_of(OBJECT, slot, &text));
		MUST(kshape_prepare(session.store, path, &prepared));
	}
	if (ONE_IN(16))
		MUST(kshape_set_prepared(session.store, KSHAPE_ROOT, prepared,
					 value_for(OBJECT, slot, FORMS, random_bits(), &text)));
	MAY(kshape_get_prepared(session.store, KSHAPE_ROOT, prepared, &value, &text, sizeof(text)),
	    is_permanent(OBJECT, slot) ? 0 : -ENOENT);
	check_sound(OBJECT, slot, value);
}

static void read_range(enum arena_id arena)
{
	struct kshape_datum values[GROUP];
	struct text texts[GROUP];
	struct kshape_range range = {
		.values = values,
		.count = GROUP,
		.buffer = texts,
		.buffer_size = sizeof(texts),
	};

	MUST(kshape_array_get_range(session.store, at_arena(arena), &range));
	CHECK_RANGE(range.done, anchors_end(arena), GROUP);
	for (uint32_t slot = 0; slot < range.done; slot++)
		check_sound(arena, slot, values[slot]);
}

static void read_many(enum arena_id arena)
{
	struct kshape_pair pairs[GROUP] = {};
	struct text keys[GROUP], texts[GROUP];
	struct kshape_many many = kshape_pairs(open_member(arenas[arena].name), pairs, GROUP);

	many.buffer = ADDRESS(texts);
	many.buffer_size = sizeof(texts);
	for (uint32_t i = 0; i < GROUP; i++)
		pairs[i].key = key_of(arena, random_slot(arena), &keys[i]);
	MUST(kshape_get_many(session.store, &many));
	CHECK_EQ(many.done, GROUP);
	for (uint32_t i = 0; i < GROUP; i++)
		check_sound(arena, slot_of(arena, pairs[i].key), pairs[i].value);
}

ROLE(bulk_reader, 64, 0)
{
	enum arena_id arena = random_below(ARENAS);
	struct kshape_datum cache;

	if (arenas[arena].type == KSHAPE_ARRAY && ONE_IN(2))
		read_range(arena);
	else
		read_many(arena);
	MUST(kshape_get_at(session.store, at_arena(CACHE), &cache, NULL, 0));
	CHECK_RANGE(cache.len, 0, CACHE_ENTRIES);
}

/* It pauses on the way, so that the table is rehashed under its cursor. */
ROLE(cursor_walker, 16, 0)
{
	struct walk walk = { .arena = random_below(ARENAS) };
	struct kshape_pair pairs[GROUP];
	struct text texts[2 * GROUP];
	struct kshape_many many = kshape_pairs(open_member(arenas[walk.arena].name), pairs, 0);

	many.buffer = ADDRESS(texts);
	many.buffer_size = sizeof(texts);
	many.cursor.flags = ONE_IN(4) ? KSHAPE_CURSOR_FOLLOW : 0;
	while (!(many.cursor.flags & KSHAPE_CURSOR_DONE)) {
		many.count = 1 + random_below(GROUP);
		MUST(kshape_read(session.store, &many));
		for (uint32_t i = 0; i < many.done; i++)
			check_entry(&walk, pairs[i].key, pairs[i].value);
		if (ONE_IN(16))
			usleep(1000);
	}
	check_end(&walk);
}

ROLE(dumper, 16, 0)
{
	check_dump(session.store, random_below(ARENAS));
}

ROLE(inspector, 16, 0)
{
	struct kshape_buffer *description = scratch();
	struct kshape_stat stat = {};
	struct kshape_reader reader;

	MUST((random_below(2) ? kshape_inspect_detail : kshape_inspect)
	     (session.store, at_arena(random_below(ARENAS)), description));
	reader = kshape_reader(description);
	CHECK_OK(kshape_wire_skip(&reader));
	CHECK(reader.next == reader.end);
	while (!MAY(kshape_list(&stat), -ENOENT))
		CHECK(stat.id);
}

/* A file of any store, which may go before it is opened or while it is read. */
ROLE(debugfs_reader, 8, ONLY_LASTING | FAVOURED)
{
	struct kshape_buffer *text = scratch();
	const char *path;
	glob_t files;
	int fd, error;

	CHECK_OK(glob("/sys/kernel/debug/kshape/*/*", GLOB_NOSORT, NULL, &files));
	path = files.gl_pathv[random_below(files.gl_pathc)];
	fd = open(path, O_RDONLY);
	error = fd < 0 ? -errno : read_in_steps(fd, 1 + random_below(8 * KIB), text);
	if (strstr(path, STORE_NAME) || (error != -ENOENT && error != -EIO))
		CHECK_OK(error);
	CHECK(error || !text->size || text->data[text->size - 1] == '\n');
	if (fd >= 0)
		close(fd);
	globfree(&files);
	usleep(100000);
}
