// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Freeing: never under a reader, and in the end all of it, however it is linked. */
#include <linux/delay.h>
#include <linux/panic.h>
#include <kshape/object.h>

#include "contents.h"
#include "threads.h"

#define CHAIN_DEPTH	scaled(100000)
#define RUN_DEPTH	300
#define LINGER_MS	40
#define LENT_TEXT	"lent until the read section ends"

/* A reader that stays in one read section for longer than freeing could take. */
struct lingerer {
	struct kshape_store *store;
	struct kshape_container *container;	/* NULL to read the root */
	struct completion entered;
	bool intact;
	bool leaving;
};

static void linger(void *item)
{
	struct lingerer *reader = item;
	struct kshape_value lent;

	guard(rcu)();
	lent = reader->container ? kshape_get(reader->container, key_in(reader->container, 0)) :
				   kshape_root(reader->store);
	complete(&reader->entered);
	mdelay(LINGER_MS);
	reader->intact = kshape_equal(lent, kshape_text(LENT_TEXT));
	WRITE_ONCE(reader->leaving, true);
}

static struct lingerer *start_lingering(struct kunit *test, struct kshape_store *store,
					struct kshape_container *container)
{
	struct lingerer *reader = new_zeros(test, 1, sizeof(*reader));

	reader->store = store;
	reader->container = container;
	init_completion(&reader->entered);
	spawn(test, linger, reader);
	wait_for_completion(&reader->entered);
	return reader;
}

static bool has_left(const struct lingerer *reader)
{
	return READ_ONCE(reader->leaving);
}

enum removal { OVERWRITE, DELETE, PUT, CLEAR, REMOVALS };

static void check_removal_waits(struct kunit *test, u32 type, enum removal removal)
{
	struct kshape_container *container = new_container(test, type);
	struct kshape_value key = key_in(container, 0);
	struct lingerer *reader;

	must_set(test, container, key, kshape_text(LENT_TEXT));
	/* Nothing else may be pending, or settling would wait for that. */
	kshape_store_settle(test_store(test));
	reader = start_lingering(test, test_store(test), container);
	if (removal == OVERWRITE)
		must_set(test, container, key, kshape_null());
	else if (removal == DELETE)
		must_delete(test, container, key);
	else if (removal == PUT)
		put_early(test, container);
	else
		KUNIT_EXPECT_EQ(test, kshape_clear(container), 0);
	kshape_store_settle(test_store(test));
	KUNIT_EXPECT_TRUE_MSG(test, has_left(reader) && reader->intact,
			      "type %u, removal %u", type, removal);
}

static void freeing_waits_for_readers(struct kunit *test)
{
	enum removal removal;

	for (removal = 0; removal < REMOVALS; removal++) {
		check_removal_waits(test, KSHAPE_MAP, removal);
		check_removal_waits(test, KSHAPE_ARRAY, removal);
		if (removal != CLEAR)
			check_removal_waits(test, KSHAPE_OBJECT, removal);
	}
}

/* A root that is no container leaves nothing else to wait for. */
static void the_last_close_waits_for_readers(struct kunit *test)
{
	struct kshape_store *store = kshape_store_create(NULL);
	struct lingerer *reader;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, store);
	KUNIT_EXPECT_EQ(test, kshape_set_root(store, kshape_int(1)), 0);
	kshape_store_settle(store);
	reader = start_lingering(test, store, NULL);
	kshape_store_close(store);
	KUNIT_EXPECT_TRUE(test, has_left(reader));
}

static void link_to(struct kunit *test, struct kshape_container *from, struct kshape_container *to)
{
	if (kshape_ref(from).type == KSHAPE_SET)
		must_set(test, from, kshape_ref(to), kshape_bool(true));
	else
		must_set(test, from, key_in(from, 0), kshape_ref(to));
}

static void a_child_lives_as_long_as_any_holder(struct kunit *test)
{
	struct kshape_container *first = new_container(test, type_param(test));
	struct kshape_container *second = new_container(test, type_param(test));
	struct kshape_container *child = new_filled(test, KSHAPE_ARRAY, 5);
	struct kshape_store *store = test_store(test);
	u64 parents = type_param(test) == KSHAPE_ARRAY;

	link_to(test, first, child);
	link_to(test, second, child);
	put_early(test, child);
	put_early(test, first);
	KUNIT_ASSERT_EQ(test, settled_stat(store).arrays, parents + 1);

	kshape_hold(child);
	put_early(test, second);
	KUNIT_ASSERT_EQ(test, settled_stat(store).arrays, 1);
	KUNIT_EXPECT_TRUE(test, has_range(test, child, 0, 5));
	kshape_put(child);
	KUNIT_EXPECT_EQ(test, settled_stat(store).arrays, 0);
}

/* Each way to hold a container: the four types, an object with a body, and a dictionary. */
static const struct {
	u32 type;
	u32 fill;
} holders[] = {
	{ KSHAPE_MAP }, { KSHAPE_SET }, { KSHAPE_ARRAY }, { KSHAPE_OBJECT },
	{ KSHAPE_OBJECT, 20 }, { KSHAPE_OBJECT, 129 },
};

static void make_cycle(struct kunit *test, unsigned int first, unsigned int second)
{
	struct kshape_container *a = new_filled(test, holders[first].type, holders[first].fill);
	struct kshape_container *b = new_filled(test, holders[second].type, holders[second].fill);

	link_to(test, a, b);
	link_to(test, b, first == second ? b : a);
	put_early(test, a);
	put_early(test, b);
}

static void make_cycles(struct kunit *test)
{
	unsigned int first, second;

	for (first = 0; first < ARRAY_SIZE(holders); first++)
		for (second = first; second < ARRAY_SIZE(holders); second++)
			make_cycle(test, first, second);
}

static void cycles_are_collected(struct kunit *test)
{
	u64 bytes = settled_stat(test_store(test)).bytes;

	make_cycles(test);
	KUNIT_EXPECT_EQ(test, settled_stat(test_store(test)).bytes, bytes);
}

static void cycles_are_freed_with_the_store(struct kunit *test)
{
	struct kshape_store *store = kshape_store_create(NULL);
	bool warned = test_taint(TAINT_WARN);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, store);
	test->priv = store;
	make_cycles(test);

	/* A store that ends with any byte still counted warns. */
	kshape_store_close(store);
	KUNIT_EXPECT_EQ(test, test_taint(TAINT_WARN), warned);
}

static u64 count_containers(struct kunit *test)
{
	struct kshape_stat stat = settled_stat(test_store(test));

	return stat.maps + stat.sets + stat.arrays + stat.objects;
}

/* Objects made whole are by far the cheapest links, so the other types only end the chain. */
static struct kshape_container *new_link(struct kunit *test, struct kshape_container *next,
					 u32 depth)
{
	struct kshape_entry entry = { kshape_text("next"), kshape_ref(next) };
	struct kshape_container *link;

	if (depth >= 4 * RUN_DEPTH)
		return kshape_object_new(test_store(test), NULL, &entry, 1);
	link = kshape_new(test_store(test), KSHAPE_MAP + depth / RUN_DEPTH);
	if (!IS_ERR(link))
		link_to(test, link, next);
	return link;
}

/* Recursion this deep would run off the stack. */
static void a_deep_chain_is_freed(struct kunit *test)
{
	struct kshape_container *head = kshape_hold(new_container(test, KSHAPE_OBJECT));
	u64 before = count_containers(test);
	u32 depth;

	for (depth = 0; depth < CHAIN_DEPTH; depth++) {
		struct kshape_container *link = new_link(test, head, depth);

		kshape_put(head);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, link);
		head = link;
		cond_resched();
	}
	KUNIT_EXPECT_EQ(test, count_containers(test), before + CHAIN_DEPTH);
	kshape_put(head);
	KUNIT_EXPECT_EQ(test, count_containers(test), before);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(freeing_waits_for_readers),
	KUNIT_CASE(the_last_close_waits_for_readers),
	KUNIT_CASE_PARAM(a_child_lives_as_long_as_any_holder, container_types_gen_params),
	KUNIT_CASE(cycles_are_collected),
	KUNIT_CASE(cycles_are_freed_with_the_store),
	KUNIT_CASE_SLOW(a_deep_chain_is_freed),
	{}
};

KSHAPE_SUITE("reclaim", cases);
