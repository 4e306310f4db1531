// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Each rule of the verifier, with a program on either side of it. */
#include "programs.h"

static int verdict(struct kunit *test, const struct program *program)
{
	/* In a block of its own size, so that a read past its end is reported. */
	void *bytes = memcpy(new_zeros(test, program->size ?: 1, 1), program, program->size);
	struct kshape_function *function;

	function = kshape_function_create(test_store(test), bytes, program->size);
	if (!IS_ERR(function))
		kshape_function_put(function);
	return PTR_ERR_OR_ZERO(function);
}

static void each_rule_of_flow_is_held(struct kunit *test)
{
	static const char *const pairs[][2] = {
		/* Registers */
		{ "output r1", "output r2" },
		{ "move r31 1; output r31", "move r32 1; output r0" },
		{ "move r2 r0; output r2", "move r2 r2; output r2" },
		{ "eq r2 r0 r1; output r2", "eq r3 r0 r2; output r3" },
		{ "move r2 1; jump_true 3 r0; move r2 2; output r2",
		  "jump_true 2 r0; move r2 2; output r2" },
		{ "jump_true 3 r0; move r2 1; jump 4; move r2 2; output r2",
		  "jump_true 3 r0; move r2 1; jump 4; move r3 2; output r2" },
		/* Fields that are not used */
		{ "not r2 r1; output r2", "not r2 r1 r1; output r2" },
		{ "jump 1; output r0", "jump 1 r1; output r0" },
		{ "array; close", "array r1; close" },
		/* Names */
		{ "get r2 r0 a; output r2", "get r2 r0 r1; output r2" },
		{ "get r2 r0 '1; output r2", "get r2 r0 1; output r2" },
		{ "object; output a; output r0; close", "object; output r1; output r0; close" },
		{ "object; output '1; output r0; close", "object; output 1; output r0; close" },
		{ "object; output a; array; close; close",
		  "object; array; close; output a; close" },
		{ "object; close", "object; output a; close" },
		/* Jumps */
		{ "jump_true 1 r0; output r0", "jump_true 0 r0; output r0" },
		{ "not r0 r0; jump_true 2 r0; output r0", "not r0 r0; jump_true 0 r0; output r0" },
		{ "jump_false 1 r0; output r0", "jump_false 2 r0; output r0" },
		{ "jump_true 2 r0; not r0 r0; output r0", "jump 2; not r0 r0; output r0" },
		/* The result */
		{ "not r0 r0; output r0", "not r0 r0" },
		{ "jump_true 2 r0; output r0; output r1", "output r0; output r1" },
		{ "array; output r0; close", "array; output r0" },
		{ "array; close", "close" },
		{ "array; jump_true 3 r0; output r0; close",
		  "jump_true 2 r0; array; output r0; close" },
		{ "object; jump_true 4 r0; output a; output r0; close",
		  "object; jump_true 3 r0; output a; output b; close" },
	};
	u32 i;

	for (i = 0; i < ARRAY_SIZE(pairs); i++) {
		KUNIT_EXPECT_EQ_MSG(test, verdict(test, assemble(test, pairs[i][0])), 0, "%s",
				    pairs[i][0]);
		KUNIT_EXPECT_EQ_MSG(test, verdict(test, assemble(test, pairs[i][1])), -EBADMSG,
				    "%s", pairs[i][1]);
	}
}

static void each_field_is_checked(struct kunit *test)
{
#define FIELD(name) offsetof(struct program, name)
	static const struct {
		size_t offset;
		u8 byte;
	} flaws[] = {
		{ FIELD(header.registers), 1 },
		{ FIELD(header.registers), KSHAPE_REGISTERS_MAX + 1 },
		{ FIELD(header.constants), 0 },
		{ FIELD(header.constants), 1 },
		{ FIELD(header.constants), 3 },
		{ FIELD(code[0].code), KSHAPE_BC_CLOSE + 1 },
		{ FIELD(code[0].to), 2 },
		{ FIELD(code[0].a), KSHAPE_CONSTANT + 2 },
		{ FIELD(code[0].a), KSHAPE_CONSTANT - 1 },
		{ FIELD(code[1].to), 1 },
		/* The tags of "test" and of null, which follow the code. */
		{ FIELD(code[2]), KSHAPE_WIRE_INT32 },
		{ FIELD(code[2]) + 6, KSHAPE_WIRE_ARRAY },
		{ FIELD(code[2]) + 6, KSHAPE_WIRE_END },
		{ FIELD(code[2]) + 6, KSHAPE_WIRE_STRING8 },
	};
	struct program *program = assemble(test, "move r0 null; output r0");
	u8 *bytes = (u8 *)program;
	u32 i;

	for (i = 0; i < ARRAY_SIZE(flaws); i++) {
		u8 good = bytes[flaws[i].offset];

		bytes[flaws[i].offset] = flaws[i].byte;
		KUNIT_EXPECT_EQ_MSG(test, verdict(test, program), -EBADMSG, "flaw %u", i);
		bytes[flaws[i].offset] = good;
	}
	KUNIT_EXPECT_EQ(test, verdict(test, program), 0);
	program->header.flags = KSHAPE_PROGRAM_STRICT << 1;
	KUNIT_EXPECT_EQ(test, verdict(test, program), -EINVAL);
	KUNIT_EXPECT_EQ(test, verdict(test, assemble(test, "")), -EBADMSG);
}

static void only_the_exact_size_will_do(struct kunit *test)
{
	struct program *program = assemble(test, "add r0 r0 7; output a-boxed-string");
	u32 exact = program->size;

	for (program->size = 0; program->size <= exact + 1; program->size++)
		KUNIT_EXPECT_EQ(test, verdict(test, program),
				program->size == exact ? 0 : -EBADMSG);
}

/* Return: The verdict on @count times @first, then @middle, then as many times @last. */
static int verdict_on_repeats(struct kunit *test, u32 count, const char *first, const char *middle,
			      const char *last)
{
	struct program *program = assemble(test, "");
	u32 i;

	for (i = 0; i <= 2 * count; i++)
		emit_text(test, program, i < count ? first : i == count ? middle : last);
	seal_program(program);
	return verdict(test, program);
}

static void each_limit_is_exact(struct kunit *test)
{
	u32 over;

	for (over = 0; over <= 1; over++) {
		int want = over ? -EBADMSG : 0;

		KUNIT_EXPECT_EQ(test, verdict_on_repeats(test, KSHAPE_INSTRUCTIONS_MAX - 1 + over,
							 "not r0 r0", "output r0", ""), want);
		KUNIT_EXPECT_EQ(test, verdict_on_repeats(test, KSHAPE_CONSTANTS_MAX - 1 + over,
							 "move r0 1", "output r0", ""), want);
		KUNIT_EXPECT_EQ(test, verdict_on_repeats(test, KSHAPE_LITERAL_DEPTH_MAX + over,
							 "array", "output r0", "close"), want);
		KUNIT_EXPECT_EQ(test, verdict_on_repeats(test, KSHAPE_LITERAL_DEPTH_MAX + over,
							 "object; output a", "output r0", "close"),
				want);
	}
}

static void a_program_may_fill_its_limit(struct kunit *test)
{
	struct program *program = assemble(test, "output null");
	u8 *bytes = memcpy(new_zeros(test, KSHAPE_PROGRAM_MAX + 1, 1), program, program->size);
	u32 size;

	/* The null becomes a string that takes up the rest. */
	bytes[program->size - 1] = KSHAPE_WIRE_STRING32;
	for (size = KSHAPE_PROGRAM_MAX; size <= KSHAPE_PROGRAM_MAX + 1; size++) {
		__le32 length = cpu_to_le32(size - program->size - sizeof(length));
		struct kshape_function *function;

		memcpy(bytes + program->size, &length, sizeof(length));
		function = kshape_function_create(test_store(test), bytes, size);
		KUNIT_EXPECT_EQ(test, PTR_ERR_OR_ZERO(function),
				size > KSHAPE_PROGRAM_MAX ? -EBADMSG : 0);
		if (!IS_ERR(function))
			kshape_function_put(function);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(each_rule_of_flow_is_held),
	KUNIT_CASE(each_field_is_checked),
	KUNIT_CASE(only_the_exact_size_will_do),
	KUNIT_CASE(each_limit_is_exact),
	KUNIT_CASE(a_program_may_fill_its_limit),
	{}
};

KSHAPE_SUITE("query-verifier", cases);
