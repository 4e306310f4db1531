// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Random programs, and random damage to them, on mixed, holey and changing rows.  A
 * function that is kept optimised must answer as a fresh one does in the baseline.
 */
#include <kshape/object.h>

#include "dice.h"
#include "programs.h"
#include "samples.h"

/* More than a batch, and too few to make a function hot. */
#define ROWS		80
#define RECORDS		24
#define REGISTERS	5
#define ROUNDS		3

/* How far values stray from small integers. */
enum variety { INTEGERS, NUMBERS, ANYTHING, VARIETIES };

struct trial {
	struct kunit *test;
	struct rnd_state dice;
	struct program program;
	struct kshape_container *records[RECORDS];
	struct kshape_container *sources[2];
	u32 answers, faults, deopts;
	u64 optimised_calls;
};

static u32 pick(struct trial *trial, u32 sides)
{
	return roll(&trial->dice, sides);
}

static struct kshape_value random_name(struct trial *trial)
{
	static const char *const names[] = { "a", "a", "b", "b", "length", "a boxed name" };

	return kshape_text(names[pick(trial, ARRAY_SIZE(names))]);
}

static struct kshape_value random_scalar(struct trial *trial, enum variety variety)
{
	struct kshape_value value;

	if (variety == INTEGERS || pick(trial, 2))
		return kshape_int((int)pick(trial, 6) - 2);
	do
		value = sample_value(pick(trial, sample_count));
	while (variety == NUMBERS && (value.type == KSHAPE_STRING || value.type == KSHAPE_BOOLEAN));
	return value;
}

static struct kshape_container *random_record(struct trial *trial, enum variety variety)
{
	/* The first few keep one shape. */
	return trial->records[pick(trial, variety == INTEGERS ? RECORDS / 4 : RECORDS)];
}

static void change_rows(struct trial *trial, struct kshape_container *source, enum variety variety,
			u32 changes)
{
	u32 row;

	for (row = 0; row < changes; row++) {
		struct kshape_value key = kshape_int(changes == ROWS ? row : pick(trial, ROWS));

		if (!pick(trial, 12))
			kshape_delete(source, key);
		else
			must_set(trial->test, source, key, variety != INTEGERS && !pick(trial, 10) ?
				 random_scalar(trial, variety) :
				 kshape_ref(random_record(trial, variety)));
	}
}

static void change_records(struct trial *trial, enum variety variety)
{
	u32 i;

	for (i = 0; i < RECORDS; i++) {
		struct kshape_container *record = trial->records[i];

		if (i >= RECORDS / 4 && !pick(trial, 8))
			kshape_delete(record, random_name(trial));
		if (i >= RECORDS / 4 && pick(trial, 2))
			must_set(trial->test, record, random_name(trial), kshape_int(i));
		if (i < RECORDS / 4 || kshape_is_absent(lookup(record, kshape_text("length")))) {
			must_set(trial->test, record, kshape_text("a"),
				 random_scalar(trial, variety));
			must_set(trial->test, record, kshape_text("b"),
				 random_scalar(trial, variety));
		}
	}
}

static struct trial *new_trial(struct kunit *test)
{
	struct trial *trial = new_zeros(test, 1, sizeof(*trial));
	u32 i;

	trial->test = test;
	seed_dice(test, &trial->dice);
	for (i = 0; i < RECORDS; i++)
		trial->records[i] = new_container(test, KSHAPE_OBJECT);
	KUNIT_ASSERT_EQ(test, kshape_object_set_prototype(trial->records[RECORDS - 1],
							  trial->records[0]), 0);
	trial->sources[0] = new_container(test, KSHAPE_ARRAY);
	trial->sources[1] = new_container(test, KSHAPE_MAP);
	return trial;
}

/* Mostly not the row itself, on which nearly everything is a fault. */
static u8 random_operand(struct trial *trial)
{
	if (!pick(trial, 4))
		return add_constant(&trial->program, random_scalar(trial, pick(trial, VARIETIES)));
	return pick(trial, 12) ? 1 + pick(trial, REGISTERS - 1) : 0;
}

static void emit_random(struct trial *trial, u32 last_target)
{
	struct program *program = &trial->program;
	u8 code = pick(trial, 3) ? pick(trial, KSHAPE_BC_STARTS_WITH) :
		pick(trial, KSHAPE_BC_OUTPUT);
	u8 next = program->header.instructions + 1, to = pick(trial, REGISTERS);
	u8 a = random_operand(trial), b = random_operand(trial);

	if (code >= KSHAPE_BC_JUMP || code == KSHAPE_BC_IN)
		emit(program, KSHAPE_BC_JUMP_TRUE + pick(trial, 4),
		     next + pick(trial, last_target + 1 - next), a, 0);
	else if (code == KSHAPE_BC_GET)
		emit(program, code, to, pick(trial, 4) ? 0 : a,
		     add_constant(program, random_name(trial)));
	else if (code == KSHAPE_BC_INDEX)
		emit(program, pick(trial, 2) ? code : KSHAPE_BC_IN, to, a, pick(trial, 2) ? b : 0);
	else if (code == KSHAPE_BC_MOVE || code == KSHAPE_BC_NEGATE ||
		 (code >= KSHAPE_BC_IS_NULLISH && code <= KSHAPE_BC_TYPEOF))
		emit(program, code, to, a, 0);
	else
		emit(program, code, to, a, b);
}

static void generate(struct trial *trial)
{
	static const char *const endings[] = {
		"output r2", "output r3",
		"array; output r2; output r3; output r4; close",
		"object; output x; output r2; output y; array; output r0; output r1; close; close",
	};
	struct program *program = &trial->program;
	u32 length = 4 + pick(trial, 7);

	begin_program(program);
	program->header.flags = pick(trial, 4) ? 0 : KSHAPE_PROGRAM_STRICT;
	emit_text(trial->test, program, "get r2 r0 a; get r3 r0 b; move r4 1");
	while (program->header.instructions < length)
		emit_random(trial, length);
	if (pick(trial, 2)) {
		emit(program, KSHAPE_BC_JUMP_FALSE, length + 2, random_operand(trial), 0);
		emit(program, KSHAPE_BC_OUTPUT, 0, random_operand(trial), 0);
	}
	emit_text(trial->test, program, endings[pick(trial, ARRAY_SIZE(endings))]);
	seal_program(program);
}

/* Both are results, which nothing else changes. */
static bool same_tree(struct kunit *test, struct kshape_value a, struct kshape_value b)
{
	struct kshape_cursor cursors[2] = {};
	struct kshape_entry x, y;

	if (!kshape_to_container(a) || a.type != b.type || a.container == b.container)
		return same(test, a, b);
	while (read_some(a.container, &cursors[0], &x, 1))
		if (!read_some(b.container, &cursors[1], &y, 1) || !same(test, x.key, y.key) ||
		    !same_tree(test, x.value, y.value))
			return false;
	return size_of(a.container) == size_of(b.container);
}

static struct kshape_function *create(struct trial *trial)
{
	return kshape_function_create(test_store(trial->test), &trial->program,
				      trial->program.size);
}

static void compare_tiers(struct trial *trial, struct kshape_function *hot,
			  struct kshape_container *source)
{
	u32 role = 1 + pick(trial, 3), limit = pick(trial, 4) ? 0 : pick(trial, ROWS), tier;
	enum job job = pick(trial, 2) ? COLLECT : pick(trial, GREATEST + 1);
	struct kshape_function *functions[2] = { create(trial), hot };
	struct kunit *test = trial->test;
	struct kshape_query queries[2];
	struct kshape_value results[2];
	int errors[2];

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, functions[0]);
	for (tier = 0; tier < 2; tier++) {
		queries[tier] = QUERY(role & 1 ? functions[tier] : NULL,
				      role & 2 ? functions[tier] : NULL, limit);
		errors[tier] = run_job(job, source, &queries[tier], &results[tier]);
	}
	KUNIT_EXPECT_EQ(test, info_for(functions[0]).optimised_calls, 0);
	KUNIT_EXPECT_TRUE(test, errors[0] == errors[1] && (!errors[0] || errors[0] == -EDOM));
	KUNIT_EXPECT_MEMEQ(test, &queries[0].fault, &queries[1].fault, sizeof(struct kshape_fault));
	KUNIT_EXPECT_TRUE_MSG(test, same_tree(test, results[0], results[1]), "job %d of %*ph", job,
			      min(trial->program.size, 64), &trial->program);
	trial->answers += !errors[0];
	trial->faults += !!errors[0];
	kshape_value_put(test_store(test), results[0]);
	kshape_value_put(test_store(test), results[1]);
	kshape_function_put(functions[0]);
}

/* Takes over @hot.  It warms up on rows of one variety, which then stray further. */
static void exercise(struct trial *trial, struct kshape_function *hot)
{
	struct kshape_container *source = trial->sources[pick(trial, 2)];
	enum variety variety = pick(trial, 2);
	u32 round;

	change_records(trial, variety);
	change_rows(trial, source, variety, ROWS);
	kshape_query_count(source, &QUERY(hot, NULL, 1 + pick(trial, 8)));
	for (round = 0; round < ROUNDS; round++) {
		kshape_function_optimise(hot);
		compare_tiers(trial, hot, source);
		variety = min(variety + pick(trial, 2), ANYTHING);
		change_records(trial, variety);
		change_rows(trial, source, variety, 4);
	}
	trial->optimised_calls += info_for(hot).optimised_calls;
	trial->deopts += info_for(hot).deopt_count;
	kshape_function_put(hot);
}

static void the_tiers_agree_on_random_programs(struct kunit *test)
{
	struct trial *trial = new_trial(test);
	u32 programs = scaled(500), i;

	for (i = 0; i < programs && test->status != KUNIT_FAILURE; i++) {
		struct kshape_function *function;

		generate(trial);
		function = create(trial);
		KUNIT_ASSERT_NOT_ERR_OR_NULL(test, function);
		exercise(trial, function);
	}
	/* Or the agreement would say little. */
	KUNIT_EXPECT_GT(test, trial->answers, programs);
	KUNIT_EXPECT_GT(test, trial->faults, programs / 10);
	KUNIT_EXPECT_GT(test, trial->deopts, programs / 10);
	KUNIT_EXPECT_GT(test, trial->optimised_calls, programs * ROWS);
}

static void damage(struct trial *trial)
{
	struct program *program = &trial->program;
	u32 code_size = program->header.instructions * sizeof(*program->code), count;
	u8 *bytes = (u8 *)program;

	switch (pick(trial, 8)) {
	case 0:
		prandom_bytes_state(&trial->dice, bytes, program->size);
		break;
	case 1:
		prandom_bytes_state(&trial->dice, program->code, code_size);
		break;
	case 2:
		program->size = pick(trial, program->size + 8);
		break;
	default:
		for (count = 1 + pick(trial, 3); count; count--)
			bytes[pick(trial, program->size)] ^= 1 +
				pick(trial, pick(trial, 2) ? 7 : 255);
	}
}

static void any_bytes_are_refused_or_run_safely(struct kunit *test)
{
	struct trial *trial = new_trial(test);
	u32 programs = scaled(3000), accepted = 0, i;

	for (i = 0; i < programs && test->status != KUNIT_FAILURE; i++) {
		struct kshape_function *function;

		generate(trial);
		damage(trial);
		function = create(trial);
		if (IS_ERR(function)) {
			KUNIT_ASSERT_TRUE(test, PTR_ERR(function) == -EBADMSG ||
					  PTR_ERR(function) == -EINVAL);
			continue;
		}
		accepted++;
		exercise(trial, function);
	}
	KUNIT_EXPECT_GT(test, accepted, programs / 30);
	KUNIT_EXPECT_LT(test, accepted, programs / 2);
}

static struct kunit_case cases[] = {
	SEEDED_CASE(the_tiers_agree_on_random_programs),
	SEEDED_CASE(any_bytes_are_refused_or_run_safely),
	{}
};

KSHAPE_SUITE("query-model", cases);
