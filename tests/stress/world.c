// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a store holds when the roles start, and how they find its parts. */
#include <stdlib.h>

#include "stress.h"

#define CACHE_TTL_NS	30000000
#define GROUP		50

uint32_t setting(const char *name, uint32_t otherwise)
{
	const char *text = getenv(name);
	uint32_t number;
	char *end;

	if (!text || !*text)
		return otherwise;
	number = strtoul(text, &end, 10);
	if (*end)
		fail(HERE, "%s is '%s', which is no whole number", name, text);
	return number;
}

/* An empty buffer, until the next call.  A step can end at any call, so it allocates none. */
struct kshape_buffer *scratch(void)
{
	static struct kshape_buffer buffer;

	buffer.size = 0;
	return &buffer;
}

/* The place lasts until the next call. */
struct kshape_place *at_member(const char *name)
{
	static struct kshape_buffer path;
	static struct kshape_place place = { .path = &path };

	path.size = 0;
	CHECK_OK(kshape_wire_put(&path, kshape_string(name)));
	return &place;
}

struct kshape_place *at_arena(enum arena_id arena)
{
	return at_member(arenas[arena].name);
}

uint32_t open_member(const char *name)
{
	uint32_t handle;

	MUST(kshape_open_handle(session.store, KSHAPE_ROOT, at_member(name)->path, &handle));
	return handle;
}

/* Takes over @handle. */
void publish(struct kshape_store *store, const char *name, uint32_t type, uint32_t handle)
{
	MUST(kshape_set(store, KSHAPE_ROOT, kshape_string(name), kshape_container(type, handle)));
	MUST(kshape_close_handle(store, handle));
}

/* A typed array has no holes, so it keeps the length that it starts with. */
uint32_t random_slot(enum arena_id arena)
{
	return random_below(arena == TYPED ? anchors_end(arena) : arenas[arena].slots);
}

static uint32_t new_arena(struct kshape_store *store, enum arena_id arena)
{
	uint32_t handle;

	if (arena == CACHE)
		MUST(kshape_cache_new(store, CACHE_ENTRIES, CACHE_TTL_NS, &handle));
	else if (arena == TYPED)
		MUST(kshape_typed_array_new(store, KSHAPE_FLOAT64, anchors_end(arena), &handle));
	else
		MUST(kshape_new(store, arenas[arena].type, &handle));
	return handle;
}

/* Kinds only widen and dictionaries stay so, which is why writers keep starting afresh. */
void renew_arena(struct kshape_store *store, enum arena_id arena)
{
	uint32_t handle = new_arena(store, arena), slots = arenas[arena].slots / 2;
	struct kshape_pair pairs[GROUP];
	struct text keys[GROUP], unused;

	for (uint32_t slot = 0; slot < slots;) {
		struct kshape_many many = kshape_pairs(handle, pairs, 0);

		for (; many.count < GROUP && slot < slots; many.count++, slot++)
			pairs[many.count] = (struct kshape_pair){
				key_of(arena, slot, &keys[many.count]),
				value_for(arena, slot, FORM_SMI + 1, random_bits(), &unused),
			};
		MUST(kshape_set_many(store, &many));
	}
	publish(store, arenas[arena].name, arenas[arena].type, handle);
}

/* The first and the last member are counted up in that order, to show a save that is torn. */
struct kshape_store *create_world(void)
{
	struct kshape_store *store = named_store_of("{first: [0], " TALLY ": Map{}}");
	uint32_t clock;

	for (enum arena_id arena = 0; arena < ARENAS; arena++)
		renew_arena(store, arena);
	renew_rows(store);
	create_graph(store);
	CHECK_OK(kshape_typed_array_new(store, KSHAPE_UINT32, 1, &clock));
	publish(store, CLOCK, KSHAPE_ARRAY, clock);
	CHECK_OK(kshape_set_at(store, at_member("last"), DOCUMENT("[0]")));
	return store;
}
