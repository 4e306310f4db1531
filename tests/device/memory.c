// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The quota, the cgroup's charge, and memory that must come back. */
#include <signal.h>
#include <sys/wait.h>

#include "cgroup.h"

static struct kshape_buffer *strings(uint32_t count, uint32_t size)
{
	struct kshape_buffer string = {};

	kshape_wire_put(&string, random_string(size));
	return repeated(&string, count);
}

TEST(like_records_share_a_shape_and_report_what_they_cost)
{
	uint32_t count = unless_debug(100000, 1000);
	struct kshape_buffer *record = wire("{id: 7, name: " LONG_TEXT ", x: 0.5}");
	struct kshape_buffer *records = repeated(record, count);
	struct kshape_store *store = store_of("null");
	int64_t before, bytes;

	enter_cgroup();
	before = cgroup_charge();
	CHECK_OK(load(store, records));
	bytes = (int64_t)settled(store).bytes;
	CHECK_EQ(stat_of(store).shapes, 4);
	CHECK_RANGE(bytes / count, 100, 160);
	/* KASAN's red zones are charged too. */
	CHECK_RANGE(cgroup_charge() - before, bytes - CHARGE_SLACK,
		    bytes * unless_debug(1, 3) + CHARGE_SLACK);
}

TEST(the_writer_is_charged_and_not_the_creator)
{
	struct kshape_store *store = store_of("{map: Map{}}");
	struct kshape_buffer *document = strings(4, 2 * MIB - KIB);
	int64_t before;

	enter_cgroup();
	before = cgroup_charge();
	CHECK_OK(kshape_set_at(store, AT("strings"), kshape_document(document)));
	CHECK_RANGE(cgroup_charge() - before, 8 * MIB - CHARGE_SLACK, 8 * MIB + CHARGE_SLACK);

	set_numbers(store, handle_at(store, "map"), 0, 70000);
	settled(store);
	CHECK(cgroup_charge() - before > 8 * MIB + 2 * CHARGE_SLACK);

	CHECK_OK(kshape_clear_at(store, AT("map")));
	CHECK_OK(kshape_delete_at(store, AT("strings")));
	settled(store);
	/* KASAN holds freed blocks back, and their charge with them. */
	if (!kernel_is("debug"))
		CHECK_RANGE(cgroup_charge() - before, -CHARGE_SLACK, CHARGE_SLACK);
}

TEST(a_full_cgroup_is_an_error_and_no_kill)
{
	struct kshape_buffer *document = strings(1000, 4000);
	struct kshape_store *store = store_of("[kept]");
	uint64_t bytes = settled(store).bytes;

	enter_cgroup();
	write_to_cgroup("memory.max", "3M");
	CHECK_EQ(load(store, document), -ENOMEM);
	write_to_cgroup("memory.max", "max");
	CHECK_CONTENTS(store, "[kept]");
	CHECK_EQ(settled(store).bytes, bytes);
}

/* Return: How many entries went in. */
static uint32_t fill_to_quota(struct kshape_store *store, uint32_t type)
{
	struct kshape_datum value = type == KSHAPE_SET ? kshape_bool(true) :
							 kshape_string(LONG_TEXT);

	for (uint32_t count = 0;; count++) {
		struct kshape_datum name = kshape_string(format("property-%u", count));
		int error = kshape_set(store, KSHAPE_ROOT,
				       type == KSHAPE_ARRAY ? kshape_int(count) : name, value);

		if (error) {
			CHECK_EQ(error, -EDQUOT);
			return count;
		}
	}
}

TEST(every_container_stops_at_the_quota_and_can_be_emptied)
{
	for (uint32_t type = KSHAPE_MAP; type <= KSHAPE_OBJECT; type++) {
		struct kshape_store *store = store_with_quota(type, 16 * KIB);
		uint32_t count = fill_to_quota(store, type);

		note("type %u", type);
		CHECK_RANGE(count, 20, 400);
		CHECK_RANGE(settled(store).bytes, 4 * KIB, 16 * KIB);
		CHECK_DATUM(value_at(store, ""), sized(type, count));
		CHECK(dump_at(store, AT(""))->size > count);

		CHECK_OK(kshape_delete_at(store, AT(type == KSHAPE_ARRAY ? "0" : "property-0")));
		if (type == KSHAPE_OBJECT)
			CHECK_OK(kshape_set_at(store, AT(""), kshape_null()));
		else
			CHECK_OK(kshape_clear(store, KSHAPE_ROOT));
		CHECK_RANGE(settled(store).bytes, 1, KIB);
	}
}

TEST(a_writer_waits_for_pending_frees_before_it_gives_up)
{
	struct kshape_store *store = store_with_quota(KSHAPE_ARRAY, 100 * KIB);
	struct kshape_datum string = random_string(30 * KIB);

	for (int i = 0; i < 12; i++)
		CHECK_OK(kshape_set(store, KSHAPE_ROOT, kshape_int(0), string));
}

TEST(a_load_that_hits_the_quota_anywhere_leaves_nothing)
{
	struct kshape_buffer *document = wire("{" LONG_TEXT ": Map{[1.5]: Set[" LONG_TEXT "]},");
	uint32_t refusals = 0;

	append(document, "b: [{c: 9223372036854775807}, 4611686018427387904]}");
	for (uint64_t quota = 512;; quota += unless_debug(64, 200)) {
		struct kshape_store *store = store_with_quota(KSHAPE_OBJECT, quota);
		uint64_t bytes = stat_of(store).bytes;
		int error = load(store, document);

		note("quota %ju", (uintmax_t)quota);
		if (!error)
			break;
		CHECK_EQ(error, -EDQUOT);
		CHECK_EQ(settled(store).bytes, bytes);
		CHECK_DATUM(value_at(store, ""), sized(KSHAPE_OBJECT, 0));
		kshape_close(store);
		refusals++;
	}
	CHECK(refusals > 5);
}

TEST(closing_a_descriptor_frees_what_only_its_handles_held)
{
	struct kshape_store *store = named_store_of("{}"), *client = open_named(KSHAPE_OPEN_WRITE);
	uint64_t bytes = settled(store).bytes;

	set_numbers(client, new_handle(client, KSHAPE_MAP), 0, 1000);
	CHECK_EQ(stat_of(store).maps, 1);
	kshape_close(client);
	CHECK_EQ(settled(store).bytes, bytes);
}

/* Tells @ready after each round, with a handle open and a dump half read. */
static void work_until_killed(const struct kshape_buffer *document, int ready)
{
	struct kshape_store *store = open_named(KSHAPE_OPEN_WRITE);
	char part[KIB];

	for (;;) {
		CHECK_OK(load(store, document));
		handle_at(store, "0");
		CHECK_EQ(read_some(kshape_dump_fd(store, AT("")), part, KIB), KIB);
		CHECK_EQ(write(ready, "", 1), 1);
	}
}

TEST(a_killed_client_leaves_a_whole_document_and_no_garbage)
{
	struct kshape_buffer *record = wire("{a: [" LONG_TEXT "], b: 2}");
	struct kshape_buffer *document = repeated(record, unless_debug(1000, 50));
	struct kshape_store *store = named_store_of("null");
	uint64_t bytes = settled(store).bytes;

	for (uint32_t round = 0; round < 2 + scaled(10); round++) {
		int ready[2], status;
		pid_t client;
		char byte;

		CHECK_OK(pipe(ready));
		client = spawn();
		if (!client)
			work_until_killed(document, ready[1]);
		CHECK_OK(close(ready[1]));
		CHECK_EQ(read_some(ready[0], &byte, 1), 1);
		/* Only to vary where in its next round the client dies. */
		usleep(random_below(3000));
		CHECK_OK(kill(client, SIGKILL));
		CHECK_EQ(waitpid(client, &status, 0), client);
		CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);

		CHECK_WIRE(dump_at(store, AT("")), document);
		CHECK_OK(kshape_set_at(store, AT(""), kshape_null()));
		CHECK_EQ(settled(store).bytes, bytes);
	}
}
