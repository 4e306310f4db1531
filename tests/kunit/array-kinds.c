// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The lattice of 13 kinds, the ways to a dictionary and back, and capacity. */
#include "core/store.h"
#include "spelling.h"

/* Packed or holey; Smi, double, elements, nonextensible, sealed or frozen.  NO is a refusal. */
enum { PS, HS, PD, HD, PE, HE, PN, HN, PL, HL, PF, HF, DI, NO };

static const struct {
	struct call call;
	const char *cause;
	u8 to[DI + 1];
} edges[] = {
	/*  PS  HS  PD  HD  PE  HE  PN  HN  PL  HL  PF  HF  DI */
	{ { SET, "7" }, NULL,
	  { PS, HS, PD, HD, PE, HE, PN, HN, PL, HL, NO, NO, DI } },
	{ { SET, "z" }, "wider-value",
	  { PD, HD, PD, HD, PE, HE, PN, HN, PL, HL, NO, NO, DI } },
	{ { SET, "b" }, "wider-value",
	  { PE, HE, PE, HE, PE, HE, PN, HN, PL, HL, NO, NO, DI } },
	{ { SET, "7", 99 }, "store-past-end",
	  { HS, HS, HD, HD, HE, HE, NO, NO, NO, NO, NO, NO, DI } },
	{ { DELETE }, "delete",
	  { HS, HS, HD, HD, HE, HE, HN, HN, NO, NO, NO, NO, DI } },
	{ { LENGTH, .a = 9 }, "length",
	  { HS, HS, HD, HD, HE, HE, DI, DI, DI, DI, NO, NO, DI } },
	{ { POP }, "length",
	  { PS, HS, PD, HD, PE, HE, DI, DI, NO, NO, NO, NO, DI } },
	{ { SET, "7", 2000 }, "too-sparse",
	  { DI, DI, DI, DI, DI, DI, NO, NO, NO, NO, NO, NO, DI } },
	{ { RESTRICT, .a = KSHAPE_NONEXTENSIBLE }, "prevent-extensions",
	  { PN, HN, PN, HN, PN, HN, PN, HN, PL, HL, PF, HF, DI } },
	{ { RESTRICT, .a = KSHAPE_SEALED }, "seal",
	  { PL, HL, PL, HL, PL, HL, PL, HL, PL, HL, PF, HF, DI } },
	{ { RESTRICT, .a = KSHAPE_FROZEN }, "freeze",
	  { PF, HF, PF, HF, PF, HF, PF, HF, PF, HF, PF, HF, DI } },
};

static void start_as(struct subject *subject, u32 kind)
{
	static const char *const spellings[] = { "1234", "12_4", "1h34", "1h_4", "1s34", "1s_4" };

	if (kind == DI)
		return start_sparse(subject, "12_4");
	start_from(subject, spellings[kind <= HE ? kind : PE + kind % 2]);
	if (kind > HE)
		MUST(subject, RESTRICT, .a = (kind - PE) / 2);
	KUNIT_ASSERT_EQ(subject->test, info_of(subject).kind, kind);
}

static u64 events_in(struct kunit *test)
{
	return test_store(test)->log.count;
}

static void expect_transition(struct subject *subject, u32 from, u32 to, const char *cause)
{
	struct kshape_array_info info = info_of(subject);
	struct kunit *test = subject->test;
	struct kshape_event *event = test_store(test)->log.ring;

	event += events_in(test) % KSHAPE_EVENTS_KEPT;
	KUNIT_ASSERT_EQ(test, info.kind, to);
	KUNIT_EXPECT_EQ(test, info.previous_kind, from);
	KUNIT_EXPECT_STREQ(test, info.cause, cause);
	KUNIT_EXPECT_STREQ(test, event->from.name, kshape_kind_name(from));
	KUNIT_EXPECT_STREQ(test, event->to.name, kshape_kind_name(to));
	KUNIT_EXPECT_STREQ(test, event->cause, cause);
}

static void every_edge_is_logged_with_its_cause(struct kunit *test)
{
	struct subject *subject = new_subject(test);
	u32 edge, from;

	for (edge = 0; edge < ARRAY_SIZE(edges); edge++) {
		for (from = PS; from <= DI; from++) {
			u32 to = edges[edge].to[from];
			u64 events;

			start_as(subject, from);
			events = events_in(test);
			KUNIT_EXPECT_EQ_MSG(test, perform(subject, edges[edge].call),
					    to == NO ? -EPERM : 0, "edge %u from %u", edge, from);
			to = to == NO ? from : to;
			KUNIT_ASSERT_EQ_MSG(test, info_of(subject).kind, to,
					    "edge %u from %u", edge, from);
			KUNIT_EXPECT_EQ(test, events_in(test), events + (to != from));
			if (to != from)
				expect_transition(subject, from, to, edges[edge].cause);
		}
	}
}

static void a_gap_of_1024_makes_a_dictionary(struct kunit *test)
{
	struct subject *subject = new_subject(test);
	u32 gap;

	for (gap = 1023; gap <= 1024; gap++) {
		start_from(subject, "1");
		MUST(subject, SET, "2", 17 + gap);
		KUNIT_EXPECT_EQ(test, info_of(subject).kind, gap < 1024 ? HS : DI);
	}
}

/* A store at index 3322 needs a capacity of 5000, and one at 3323 of 5002. */
static void a_sparse_store_past_5000_slots_makes_a_dictionary(struct kunit *test)
{
	static const struct {
		u32 elements, index, kind;
	} rows[] = { { 1, 3322, HS }, { 1, 3323, DI }, { 341, 3323, DI }, { 342, 3323, HS } };
	struct subject *subject = new_subject(test);
	u32 i;

	for (i = 0; i < ARRAY_SIZE(rows); i++) {
		start_with(subject, kshape_array_new(test_store(test), 3000));
		MUST(subject, FILL, "1", 0, rows[i].elements);
		MUST(subject, SET, "2", rows[i].index);
		KUNIT_EXPECT_EQ_MSG(test, info_of(subject).kind, rows[i].kind, "row %u", i);
	}
	start_with(subject, kshape_array_new(test_store(test), 9000));
	MUST(subject, PUSH, "1");
	KUNIT_EXPECT_EQ(test, info_of(subject).kind, HS);
}

static void a_length_past_2_to_the_25_makes_a_dictionary(struct kunit *test)
{
	struct subject *subject = new_subject(test);

	start_with(subject, kshape_array_new(test_store(test), 0));
	KUNIT_EXPECT_EQ(test, info_of(subject).kind, HS);
	MUST(subject, LENGTH, .a = SZ_32M + 1);
	expect_transition(subject, HS, DI, "too-sparse");
	MUST(subject, LENGTH, .a = 0);
	KUNIT_EXPECT_EQ(test, info_of(subject).kind, DI);
	start_with(subject, kshape_array_new(test_store(test), SZ_32M + 1));
	KUNIT_EXPECT_EQ(test, info_of(subject).kind, DI);
}

static void the_172nd_element_brings_back_the_narrowest_holey_kind(struct kunit *test)
{
	static const char *const values[] = { "1", "h", "s" };
	struct subject *subject = new_subject(test);
	u32 width, i;

	for (width = 0; width < ARRAY_SIZE(values); width++) {
		start_from(subject, "");
		MUST(subject, SET, "u", 2000);
		MUST(subject, SET, values[width], 2000);
		for (i = 0; i < 172; i++) {
			KUNIT_ASSERT_EQ(test, info_of(subject).kind, DI);
			MUST(subject, SET, "5", i);
		}
		expect_transition(subject, DI, HS + 2 * width, "dense-again");
		KUNIT_EXPECT_EQ(test, info_of(subject).capacity, 2001);
		KUNIT_EXPECT_EQ(test, strspn(spelling_of(subject), "5"), 172);
		KUNIT_EXPECT_STREQ(test, subject->text + 2000, values[width]);
	}
}

static void round_trips_through_a_dictionary_stop_after_8(struct kunit *test)
{
	struct subject *subject = new_subject(test);
	u32 trip;

	start_with(subject, kshape_array_new(test_store(test), 180));
	MUST(subject, FILL, "1", 0, END);
	for (trip = 0; trip < 9; trip++) {
		MUST(subject, SET, "2", info_of(subject).capacity + 1024);
		KUNIT_ASSERT_EQ(test, info_of(subject).kind, trip < 8 ? DI : HS);
		MUST(subject, PUSH, "3");
		KUNIT_ASSERT_EQ(test, info_of(subject).kind, HS);
		MUST(subject, LENGTH, .a = 180);
	}
}

static void a_dense_range_past_a_gap_makes_no_dictionary(struct kunit *test)
{
	struct kshape_value *values = new_zeros(test, 500, sizeof(*values));
	struct subject *subject = new_subject(test);
	u32 i;

	for (i = 0; i < 500; i++)
		values[i] = kshape_int(i);
	start_from(subject, "");
	KUNIT_EXPECT_EQ(test, kshape_array_set_range(subject->array, 1024, values, 500), 0);
	expect_transition(subject, PS, HS, "store-past-end");
	KUNIT_EXPECT_EQ(test, kshape_array_set_range(subject->array, 99999, values, 500), 0);
	expect_transition(subject, HS, DI, "too-sparse");
}

static void capacity_follows_the_rules_of_v8(struct kunit *test)
{
	static const struct {
		struct call call;
		u32 capacity;
	} steps[] = {
		{ { LENGTH, .a = 101 }, 166 },
		{ { LENGTH, .a = 1000 }, 1000 },
		{ { LENGTH, .a = 493 }, 1000 },
		{ { LENGTH, .a = 492 }, 746 },	/* shorter by 1: half the slack */
		{ { LENGTH, .a = 366 }, 746 },
		{ { POP }, 746 },
		{ { POP }, 555 },
		{ { LENGTH, .a = 100 }, 100 },
		{ { SPLICE, "12", 50 }, 169 },
		{ { LENGTH, .a = 0 }, 0 },
	};
	struct subject *subject = new_subject(test);
	u32 i;

	start_with(subject, kshape_array_new(test_store(test), 100));
	KUNIT_EXPECT_EQ(test, info_of(subject).capacity, 100);
	for (i = 0; i < ARRAY_SIZE(steps); i++) {
		must_perform(subject, steps[i].call);
		KUNIT_ASSERT_EQ_MSG(test, info_of(subject).capacity, steps[i].capacity, "step %u",
				    i);
	}
}

static void a_queue_stays_small_in_either_direction(struct kunit *test)
{
	struct kshape_container *queue = new_filled(test, KSHAPE_ARRAY, 3000);
	struct kshape_value value;
	u32 i;

	for (i = 0; i < 6000; i++) {
		KUNIT_ASSERT_EQ(test, kshape_array_shift(queue, &value), 0);
		KUNIT_ASSERT_TRUE(test, same(test, value, entry_in(queue, i).value));
		if (i >= 2990)
			KUNIT_ASSERT_EQ(test, kshape_push(queue, entry_in(queue, i + 10).value), 0);
		KUNIT_ASSERT_LE(test, array_of(test, queue).capacity, 2 * size_of(queue) + 18);
	}
	for (i = 5999; i >= 3000; i--) {
		value = entry_in(queue, i).value;
		KUNIT_ASSERT_EQ(test, kshape_array_unshift(queue, &value, 1), 0);
		KUNIT_ASSERT_EQ(test, kshape_array_pop(queue, &value), 0);
		KUNIT_ASSERT_TRUE(test, same(test, value, entry_in(queue, i + 10).value));
		KUNIT_ASSERT_LE(test, array_of(test, queue).capacity, 2 * 10 + 18);
	}
	KUNIT_EXPECT_EQ(test, array_of(test, queue).kind, PS);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(every_edge_is_logged_with_its_cause),
	KUNIT_CASE(a_gap_of_1024_makes_a_dictionary),
	KUNIT_CASE(a_sparse_store_past_5000_slots_makes_a_dictionary),
	KUNIT_CASE(a_length_past_2_to_the_25_makes_a_dictionary),
	KUNIT_CASE(the_172nd_element_brings_back_the_narrowest_holey_kind),
	KUNIT_CASE_SLOW(round_trips_through_a_dictionary_stop_after_8),
	KUNIT_CASE(a_dense_range_past_a_gap_makes_no_dictionary),
	KUNIT_CASE(capacity_follows_the_rules_of_v8),
	KUNIT_CASE_SLOW(a_queue_stays_small_in_either_direction),
	{}
};

KSHAPE_SUITE("array-kinds", cases);
