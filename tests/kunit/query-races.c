// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Queries over records that a writer keeps replacing, reshaping and freeing. */
#include "programs.h"
#include "stamps.h"
#include "threads.h"

/* Their results take several read sections, which end in the middle of a batch. */
#define RECORDS		150
#define QUERIES_MIN	scaled(60)
#define READ_BOTH	"get r2 r0 number; get r3 r0 list; index r3 r3 0"

struct churn {
	struct kshape_store *store;
	struct kshape_container *rows;
	u32 writes;
	bool over;
	int err;
};

/* A record has its number, and in one of several shapes, a list that starts with its stamp. */
static int replace_record(struct churn *churn, u32 number, u32 variant)
{
	struct kshape_container *record = kshape_new(churn->store, KSHAPE_OBJECT);
	struct kshape_container *list = kshape_new(churn->store, KSHAPE_ARRAY);
	int err = PTR_ERR_OR_ZERO(record) ?: PTR_ERR_OR_ZERO(list);

	err = err ?: push_stamped(list, number, variant % STAMP_FORMS) ?:
	      kshape_set(record, name_of(variant % 2), kshape_null()) ?:
	      kshape_set(record, kshape_text("number"), kshape_int(number)) ?:
	      kshape_set(record, kshape_text("list"), kshape_ref(list)) ?:
	      kshape_set(churn->rows, key_in(churn->rows, number), kshape_ref(record));
	/* Once it is in sight, it gains a body or becomes a dictionary. */
	if (!err && variant % 5 == 1)
		err = set_stamped(record, 2, STAMP_STRING) ?: kshape_delete(record, name_of(2));
	if (!err && variant > RECORDS && variant % 7 == 1)
		err = kshape_delete(record, name_of(variant % 2));
	if (!IS_ERR(record))
		kshape_put(record);
	if (!IS_ERR(list))
		kshape_put(list);
	return err;
}

static void keep_writing(void *item)
{
	struct churn *churn = item;
	u32 writes;

	for (writes = 1; !READ_ONCE(churn->over) && !churn->err; writes++) {
		WRITE_ONCE(churn->err, replace_record(churn, writes * 37 % RECORDS, writes));
		WRITE_ONCE(churn->writes, writes);
		if (!(writes % 32))
			take_turns();
	}
}

static void stop_writing(void *item)
{
	struct churn *churn = item;

	WRITE_ONCE(churn->over, true);
}

static u32 count_true_pairs(struct kshape_container *pairs)
{
	u32 number, count = 0;

	for (number = 0; number < size_of(pairs); number++) {
		struct kshape_container *pair =
			kshape_to_container(lookup(pairs, kshape_int(number)));

		count += kshape_equal(lookup(pair, kshape_int(0)), kshape_int(number)) &&
			 is_stamped(lookup(pair, kshape_int(1)), number);
	}
	return count;
}

static void race_on(struct kunit *test, u32 type)
{
	struct churn *churn = new_zeros(test, 1, sizeof(*churn));
	struct kshape_query query = {
		function_for(test, "get r2 r0 number; ge r2 r2 0; output r2"),
		function_for(test, READ_BOTH "; array; output r2; output r3; close"),
	};
	struct test_thread *writer;
	u32 i;

	*churn = (struct churn){ test_store(test), new_container(test, type) };
	for (i = 0; i < RECORDS; i++)
		KUNIT_ASSERT_EQ(test, replace_record(churn, i, 0), 0);
	writer = spawn(test, keep_writing, churn);
	at_end(test, stop_writing, churn);
	for (i = 0; i < QUERIES_MIN || READ_ONCE(churn->writes) < 2 * RECORDS; i++) {
		struct kshape_container *pairs = kshape_query_collect(churn->rows, &query);
		u32 count;

		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, pairs);
		count = count_true_pairs(pairs);
		kshape_put(pairs);
		KUNIT_ASSERT_EQ(test, count, RECORDS);
		KUNIT_ASSERT_EQ(test, READ_ONCE(churn->err), 0);
		kshape_function_optimise(query.where);
		kshape_function_optimise(query.select);
		take_turns();
	}
	stop_writing(churn);
	join(test, writer);
	KUNIT_EXPECT_GT(test, info_for(query.select).optimised_calls, 0);
}

static void a_query_of_an_array_sees_each_record_whole(struct kunit *test)
{
	race_on(test, KSHAPE_ARRAY);
}

static void a_query_of_a_map_sees_each_record_whole(struct kunit *test)
{
	race_on(test, KSHAPE_MAP);
}

static struct kunit_case cases[] = {
	KUNIT_CASE_SLOW(a_query_of_an_array_sees_each_record_whole),
	KUNIT_CASE_SLOW(a_query_of_a_map_sees_each_record_whole),
	{}
};

KSHAPE_SUITE("query-races", cases);
