// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Writers against each other, and against the end of what they use. */
#include <stdatomic.h>

#include "race.h"

static atomic_uint tickets;

static void add_a_ticket(struct kshape_store *store, uint32_t)
{
	uint32_t ticket = tickets++;
	struct kshape_datum name = kshape_string(format("ticket-%u", ticket));

	CHECK_OK(kshape_set(store, 1, kshape_int(ticket), name));
	CHECK_OK(kshape_push(store, 2, kshape_double(ticket % 50 ? ticket : ticket + 0.5)));
	CHECK_OK(kshape_set(store, 3, name, kshape_int(ticket)));
}

TEST(no_write_is_lost)
{
	struct kshape_store *store = store_of("[Map{}, [], {}]");
	uint64_t sum = 0;

	for (uint32_t handle = 1; handle <= 3; handle++)
		CHECK_EQ(handle_at(store, format("%u", handle - 1)), handle);
	RACE(store, scaled(1500), add_a_ticket, add_a_ticket, add_a_ticket);

	for (uint32_t i = 0; i < 3; i++)
		CHECK_EQ(value_at(store, format("%u", i)).len, tickets);
	for (uint32_t ticket = 0; ticket < tickets; ticket++) {
		struct kshape_datum element = value_of(store, 2, kshape_int(ticket));

		sum += (uint64_t)kshape_as_double(&element);
		CHECK_DATUM(value_of(store, 3, value_of(store, 1, kshape_int(ticket))),
			    kshape_int(ticket));
	}
	CHECK_EQ(sum, (uint64_t)tickets * (tickets - 1) / 2);
}

static void open_and_close_a_handle(struct kshape_store *store, uint32_t round)
{
	CHECK_EQ(new_handle(store, KSHAPE_ARRAY), 1);
	CHECK_OK(kshape_push(store, 1, kshape_string(LONG_TEXT)));
	if (round % 16 == 0)
		usleep(1);
	CHECK_OK(kshape_close_handle(store, 1));
}

static void use_that_handle(struct kshape_store *store, uint32_t round)
{
	struct kshape_datum value;
	char buffer[32];
	int error = kshape_get(store, 1, kshape_int(0), &value, buffer, sizeof(buffer));

	if (!error)
		CHECK_DATUM(value, kshape_string(LONG_TEXT));
	else if (error != -ENOENT)
		CHECK_EQ(error, -EBADF);
	error = round % 2 ? kshape_push(store, 1, kshape_string(LONG_TEXT)) :
			    kshape_set(store, KSHAPE_ROOT, kshape_int(0),
				       kshape_container(KSHAPE_ARRAY, 1));
	CHECK(!error || error == -EBADF);
}

TEST(a_handle_may_be_closed_while_it_is_in_use)
{
	struct kshape_store *store = store_of("[null]");
	uint64_t bytes = settled(store).bytes;

	RACE(store, scaled(2000), open_and_close_a_handle, use_that_handle);
	CHECK_OK(load(store, wire("[null]")));
	CHECK_EQ(settled(store).bytes, bytes);
}

static void create_and_destroy(struct kshape_store *, uint32_t round)
{
	struct kshape_store *store;

	CHECK_OK(kshape_create(STORE_NAME, NULL, &store));
	usleep(round % 4 * 2000);
	CHECK_OK(kshape_destroy(STORE_NAME));
	kshape_close(store);
}

static atomic_uint cut_short;
static struct kshape_buffer *document, *path;

static void write_until_stale(struct kshape_store *, uint32_t)
{
	struct kshape_store *store;
	int error = kshape_open(STORE_NAME, KSHAPE_OPEN_WRITE, &store);

	if (error == -ENOENT)
		return;
	CHECK_OK(error);
	/* A limit, because the destroyer stops when the race does. */
	for (int i = 0; i < 1000 && !error; i++)
		error = load(store, document) ?:
			kshape_push_at(store, KSHAPE_AT(path), kshape_document(document));
	CHECK(!error || error == -ESTALE);
	cut_short += !!error;
	kshape_close(store);
}

TEST(a_store_may_be_destroyed_under_its_writers)
{
	document = wire("{a: [" LONG_TEXT "]}");
	path = wire("a");
	while (!cut_short)
		RACE(NULL, scaled(40), create_and_destroy, write_until_stale, write_until_stale);
}
