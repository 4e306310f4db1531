// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Random calls of every method, against the same edits to a string. */
#include <linux/log2.h>

#include "dice.h"
#include "spelling.h"

#define ARRAYS		25
#define STEPS		40
#define HOLEY		(KSHAPE_HOLEY_SMI - KSHAPE_PACKED_SMI)
/* Short of the lengths at which density alone can make a dictionary. */
#define LENGTH_MAX	3000

struct model {
	struct rnd_state dice;
	struct subject *subject;
	u32 kind, level;
	char now[SPELLING_MAX];
	/* What the call in hand leads to, if it is allowed. */
	char next[SPELLING_MAX];
	char result[2 * SPELLING_MAX];
	u32 result_kind;
	char values[8];
	u32 kinds_seen;
};

static u32 join(u32 a, u32 b)
{
	return max(a & ~HOLEY, b & ~HOLEY) | ((a | b) & HOLEY);
}

static u32 widen(u32 kind, const char *spelling)
{
	for (; *spelling; spelling++)
		kind = join(kind, kind_spelt(*spelling));
	return kind;
}

static u32 elements_in(const char *spelling)
{
	u32 count = 0;

	for (; *spelling; spelling++)
		count += *spelling != '_';
	return count;
}

static u32 relative(s64 index, s64 length)
{
	return index < 0 ? max(length + index, 0LL) : min(index, length);
}

/* Values wider than the array are rare, so that it spends time in each kind. */
static void pick_values(struct model *model, u32 count)
{
	static const char letters[] = "0123456789hzntusb";
	u32 sides = model->kind < KSHAPE_PACKED_DOUBLE ? 10 : 14;

	if (model->kind >= KSHAPE_PACKED_ELEMENTS || !roll(&model->dice, 12))
		sides = strlen(letters);
	model->values[count] = 0;
	while (count--)
		model->values[count] = letters[roll(&model->dice, sides)];
}

static struct call pick_call(struct model *model)
{
	struct rnd_state *dice = &model->dice;
	struct call call = { roll(dice, METHODS), model->values };
	u32 length = strlen(model->now), capacity = info_of(model->subject).capacity;
	bool many = call.method == SET_RANGE || call.method == SPLICE || call.method == CONCAT;

	pick_values(model, many ? roll(dice, sizeof(model->values)) : 1);
	call.a = (s64)roll(dice, 2 * length + 5) - length - 2;
	call.b = (s64)roll(dice, 2 * length + 5) - length - 2;
	if (call.method <= DELETE || call.method == LENGTH)
		call.a = abs(call.a);
	if (call.method == SPLICE) {
		call.a *= roll(dice, 3) > 0;
		call.b = roll(dice, 4);
	}
	if (call.method == SET && capacity < 200 && length < 200 && !roll(dice, 8))
		call.a = capacity + 1024;
	if (call.method == RESTRICT)
		call.a = roll(dice, 8) ? KSHAPE_EXTENSIBLE : 1 + roll(dice, KSHAPE_FROZEN);
	return call;
}

static void splice_next(struct model *model, u32 start, u32 remove, const char *values)
{
	u32 length = strlen(model->now), within = min(start, length);

	memset(model->next + within, '_', start - within);
	sprintf(model->next + start, "%s%s", values, model->now + min(start + remove, length));
}

static s64 search(const char *spelling, u32 start, char wanted, bool includes)
{
	for (; spelling[start]; start++) {
		char letter = spelling[start] == '_' && includes ? 'u' : spelling[start];

		if (strchr("0z", wanted) ? !!strchr("0z", letter) : letter == wanted)
			if (includes || wanted != 'n')
				return includes ? 1 : start;
	}
	return includes ? 0 : -ENOENT;
}

/* Return: What the call returns, unless it is refused. */
static s64 predict(struct model *model, struct call call)
{
	const char *now = model->now;
	u32 length = strlen(now), start = relative(call.a, length);
	u32 count = max(relative(call.b, length), start) - start;

	strscpy(model->next, now);
	model->result[0] = 0;
	model->result_kind = model->kind;
	if (model->kind > KSHAPE_HOLEY_ELEMENTS && model->kind != KSHAPE_DICTIONARY)
		model->result_kind = KSHAPE_PACKED_ELEMENTS | (model->kind & HOLEY);

	switch (call.method) {
	case SET:
	case SET_RANGE:
	case PUSH:
		start = call.method == PUSH ? length : call.a;
		if (*call.values)
			splice_next(model, start, strlen(call.values), call.values);
		return 0;
	case DELETE:
		if (start == length || now[start] == '_')
			return -ENOENT;
		model->next[start] = '_';
		return 0;
	case POP:
	case SHIFT:
		if (!length)
			return -ENOENT;
		start = call.method == POP ? length - 1 : 0;
		sprintf(model->result, "%c", now[start] == '_' ? 'u' : now[start]);
		splice_next(model, start, 1, "");
		return 0;
	case SPLICE:
		strscpy(model->result, now + start, call.b + 1);
		splice_next(model, start, call.b, call.values);
		model->result_kind = widen(model->result_kind, call.values);
		return 0;
	case CONCAT:
		sprintf(model->result, "%s%s", now, call.values);
		model->result_kind = widen(model->result_kind, call.values);
		return 0;
	case FILL:
		memset(model->next + start, *call.values, count);
		return 0;
	case LENGTH:
		splice_next(model, call.a, length, "");
		return 0;
	case SLICE:
		strscpy(model->result, now + start, count + 1);
		return 0;
	case FROM:
		strscpy(model->result, now);
		model->result_kind = widen(KSHAPE_PACKED_SMI, strreplace(model->result, '_', 'u'));
		return 0;
	case RESTRICT:
		return 0;
	default:
		return search(now, start, *call.values, call.method == INCLUDES);
	}
}

static bool has_index_beyond(const char *spelling, const char *other)
{
	u32 other_length = strlen(other), i;

	for (i = 0; spelling[i]; i++)
		if (spelling[i] != '_' && (i >= other_length || other[i] == '_'))
			return true;
	return false;
}

static bool stores_values(struct model *model, struct call call)
{
	u32 length = strlen(model->now);

	if (call.method == FILL)
		return relative(call.a, length) < relative(call.b, length);
	return (call.method <= PUSH || call.method == SPLICE) && call.method != DELETE &&
	       *call.values;
}

static bool is_refused(struct model *model, struct call call)
{
	bool sets_length = call.method == POP || call.method == SHIFT || call.method == SPLICE ||
			   call.method == LENGTH;

	if (model->level == KSHAPE_FROZEN && (sets_length || stores_values(model, call)))
		return true;
	if (model->level >= KSHAPE_SEALED && has_index_beyond(model->now, model->next))
		return true;
	return model->level >= KSHAPE_NONEXTENSIBLE && has_index_beyond(model->next, model->now);
}

static u32 next_kind(struct model *model, struct call call)
{
	u32 length = strlen(model->now), new_length = strlen(model->next);
	u32 elements = elements_in(model->next), kind = model->kind;
	const char *stored = stores_values(model, call) ? call.values : "";

	if (kind == KSHAPE_DICTIONARY) {
		/* The last element to come finds the others there. */
		u32 room = elements ? roundup_pow_of_two(max(3 * (elements - 1) / 2, 4U)) : 0;

		if (elements <= elements_in(model->now) || 6 * room < max(length, new_length))
			return kind;
		return widen(widen(KSHAPE_HOLEY_SMI, model->now), stored);
	}
	if (new_length > length + 1000 || (model->level && new_length != length))
		return KSHAPE_DICTIONARY;
	if (model->level)
		kind = KSHAPE_PACKED_ELEMENTS + 2 * model->level + (kind & HOLEY);
	return widen(kind, stored) | (elements < new_length);
}

static void take_step(struct model *model, u32 step)
{
	struct subject *subject = model->subject;
	struct call call = pick_call(model);
	s64 returns = predict(model, call);
	struct kunit *test = subject->test;

	if (is_refused(model, call)) {
		returns = -EPERM;
		model->result[0] = 0;
	} else {
		if (call.method == RESTRICT)
			model->level = max_t(u32, model->level, call.a);
		model->kind = next_kind(model, call);
		strscpy(model->now, model->next);
	}
	KUNIT_ASSERT_EQ_MSG(test, perform(subject, call), returns, "step %u", step);
	KUNIT_ASSERT_STREQ_MSG(test, spelling_of(subject), model->now, "step %u", step);
	KUNIT_ASSERT_STREQ_MSG(test, subject->result, model->result, "step %u", step);
	KUNIT_ASSERT_EQ_MSG(test, info_of(subject).kind, model->kind, "step %u", step);
	if (*model->result && call.method != POP && call.method != SHIFT)
		KUNIT_ASSERT_EQ_MSG(test, subject->result_kind, model->result_kind, "step %u",
				    step);
	model->kinds_seen |= BIT(model->kind);
}

static void all_methods_match_the_model(struct kunit *test)
{
	static const char *const starts[] = {
		"", "1234567", "1h2t3z4", "1s2b3u4", "0123456789012345",
	};
	struct model *model = new_zeros(test, 1, sizeof(*model));
	u32 round, step;

	model->subject = new_subject(test);
	seed_dice(test, &model->dice);
	for (round = 0; round < ARRAYS; round++) {
		strscpy(model->now, starts[round % ARRAY_SIZE(starts)]);
		start_from(model->subject, model->now);
		model->kind = widen(KSHAPE_PACKED_SMI, model->now);
		model->level = KSHAPE_EXTENSIBLE;
		for (step = 0; step < STEPS && strlen(model->now) < LENGTH_MAX; step++)
			take_step(model, round * STEPS + step);
	}
	KUNIT_EXPECT_GE(test, hweight32(model->kinds_seen), 9);
	KUNIT_EXPECT_TRUE(test, model->kinds_seen & BIT(KSHAPE_DICTIONARY));
}

static struct kunit_case cases[] = {
	KUNIT_CASE_PARAM_ATTR(all_methods_match_the_model, seeds_gen_params,
			      { .speed = KUNIT_SPEED_SLOW }),
	{}
};

KSHAPE_SUITE("array-methods-model", cases);
