// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Handles, and containers that several places share. */
#include "fixtures.h"

TEST(new_containers_join_the_store_when_they_are_stored)
{
	struct kshape_store *store = store_of("[]");

	for (uint32_t type = KSHAPE_MAP; type <= KSHAPE_OBJECT; type++) {
		struct kshape_op op = { .code = KSHAPE_OP_NEW, .value.type = type };

		CHECK_OK(kshape_op(store, &op));
		CHECK_DATUM(op.result, kshape_container(type, 1));
		CHECK_OK(kshape_push(store, KSHAPE_ROOT, op.result));
		CHECK_OK(kshape_close_handle(store, 1));
	}
	CHECK_CONTENTS(store, "[Map{}, Set[], [], {}]");
}

TEST(only_containers_can_be_new)
{
	static const uint32_t types[] = { KSHAPE_ABSENT, KSHAPE_STRING, UINT8_MAX - 1, UINT32_MAX };
	struct kshape_store *store = store_of("[]");
	struct kshape_op scalar = { .code = KSHAPE_OP_NEW, .value = DOCUMENT(LONG_TEXT) };
	uint32_t handle;

	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		CHECK_EQ(kshape_new(store, types[i], &handle), -EINVAL);
	CHECK_EQ(kshape_op(store, &scalar), -EINVAL);
}

TEST(get_opens_a_handle_that_can_be_stored_as_it_comes)
{
	struct kshape_op get = { .flags = KSHAPE_F_HANDLES, .key = kshape_string("a") };
	struct kshape_store *store = store_of("{a: [1, 2], n: 7}");

	CHECK_OK(kshape_op(store, &get));
	CHECK(get.result.type == KSHAPE_ARRAY && get.result.bits == 1 && get.result.len == 2);
	CHECK_OK(kshape_set_at(store, AT("b"), get.result));
	CHECK_OK(kshape_push_at(store, AT("a"), kshape_int(3)));
	CHECK_CONTENTS(store, "{a: [1, 2, 3], n: 7, b: [1, 2, 3]}");

	get.key = kshape_string("n");
	CHECK_OK(kshape_op(store, &get));
	CHECK_DATUM(get.result, kshape_int(7));
	CHECK_EQ(handle_at(store, "a"), 2);
}

TEST(a_handle_keeps_its_container_alive)
{
	struct kshape_store *store = store_of("{a: Map{1: [" LONG_TEXT "]}}");
	struct kshape_place place = { .handle = handle_at(store, "a") };

	CHECK_OK(load(store, wire("null")));
	CHECK_EQ(settled(store).maps, 1);
	CHECK_WIRE(dump_at(store, &place), wire("Map{1: [" LONG_TEXT "]}"));
	CHECK_OK(kshape_close_handle(store, place.handle));
	CHECK_EQ(settled(store).maps, 0);
}

TEST(the_root_handle_follows_a_new_root)
{
	struct kshape_store *store = store_of("[old]");
	uint32_t old = handle_at(store, ""), new = new_handle(store, KSHAPE_SET);

	CHECK_OK(kshape_set_at(store, AT(""), kshape_container(KSHAPE_SET, new)));
	CHECK_OK(kshape_push(store, KSHAPE_ROOT, kshape_int(1)));
	CHECK_DATUM(value_of(store, new, kshape_int(1)), kshape_bool(true));
	CHECK_DATUM(value_of(store, old, kshape_int(0)), kshape_string("old"));
}

TEST(a_closed_or_foreign_handle_is_refused)
{
	struct kshape_store *store = named_store_of("[]"), *other = open_named(KSHAPE_OPEN_WRITE);
	const uint32_t handles[] = { handle_at(store, "") + 1, KSHAPE_HANDLES_MAX + 1, UINT32_MAX };

	CHECK_OK(kshape_close_handle(store, handle_at(store, "")));
	CHECK_EQ(kshape_close_handle(store, KSHAPE_ROOT), -EBADF);
	CHECK_EQ(kshape_push(other, 1, kshape_null()), -EBADF);
	for (size_t i = 0; i < ARRAY_SIZE(handles); i++) {
		struct kshape_many many = { .handle = handles[i] };

		for (uint16_t code = KSHAPE_OP_GET; code <= KSHAPE_OP_INSPECT; code++) {
			struct kshape_op op = { .code = code, .handle = handles[i] };

			if (code == KSHAPE_OP_SET || code == KSHAPE_OP_DELETE)
				op.key = kshape_int(0);
			if (code != KSHAPE_OP_NEW)
				CHECK_EQ(kshape_op(store, &op), -EBADF);
		}
		CHECK_EQ(kshape_get_many(store, &many), -EBADF);
		CHECK_EQ(kshape_set_many(store, &many), -EBADF);
		CHECK_EQ(kshape_read(store, &many), -EBADF);
	}
}

TEST(containers_are_keys_by_identity)
{
	struct kshape_store *store = store_of("Map{}");
	struct kshape_datum first = kshape_container(KSHAPE_OBJECT, 1);
	struct kshape_datum twin = kshape_container(KSHAPE_OBJECT, 2);

	CHECK_EQ(new_handle(store, KSHAPE_OBJECT), first.bits);
	CHECK_EQ(new_handle(store, KSHAPE_OBJECT), twin.bits);
	CHECK_OK(kshape_set(store, KSHAPE_ROOT, first, kshape_int(1)));
	CHECK_OK(kshape_set(store, KSHAPE_ROOT, twin, kshape_int(2)));
	CHECK_OK(kshape_set(store, first.bits, kshape_string("a"), kshape_null()));
	CHECK_DATUM(value_of(store, KSHAPE_ROOT, first), kshape_int(1));
	CHECK_CONTENTS(store, "Map{{a: null}: 1, {}: 2}");
	CHECK_OK(kshape_delete(store, KSHAPE_ROOT, first));
	CHECK_CONTENTS(store, "Map{{}: 2}");
}

/* Only the stock kernel goes all the way to the limit. */
TEST(handles_count_up_to_their_limit_and_are_used_again)
{
	struct kshape_store *store = store_of("[]");
	uint32_t count = kernel_is("stock") ? KSHAPE_HANDLES_MAX : 5000, handle;
	struct kshape_op ops[256];

	for (size_t i = 0; i < ARRAY_SIZE(ops); i++)
		ops[i] = (struct kshape_op){ .flags = KSHAPE_F_HANDLES };
	for (handle = 0; handle < count; handle += ARRAY_SIZE(ops))
		CHECK_OK(kshape_batch(store, ops, ARRAY_SIZE(ops), NULL));
	CHECK_EQ(ops[ARRAY_SIZE(ops) - 1].result.bits, handle);
	if (count == KSHAPE_HANDLES_MAX) {
		CHECK_EQ(kshape_op(store, ops), -EMFILE);
		CHECK_EQ(kshape_new(store, KSHAPE_MAP, &handle), -EMFILE);
		CHECK_EQ(stat_of(store).maps, 0);
	}
	CHECK_OK(kshape_close_handle(store, 77));
	CHECK_EQ(handle_at(store, ""), 77);
}
