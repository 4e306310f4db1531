// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Turns a function's feedback into steps.  They are data: no machine code is made. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "exec/tiers.h"

/*
 * Only generic steps count their work.  A batch starts with enough to cover one row's other
 * steps, so that it passes the limit whenever the baseline would.  That holds for short names.
 */
#define FIELD_NAME_MAX (KSHAPE_BATCH - 1)

int kshape_code_init(struct kshape_code *code, struct kshape_function *function, bool truth_only)
{
	u32 columns = function->register_count + function->constant_count, at;

	for (at = 0; at < function->length; at++)
		columns += !truth_only && function->code[at].code == KSHAPE_BC_OUTPUT;
	code->function = kshape_function_hold(function);
	code->truth_only = truth_only;
	code->steps = kvcalloc(function->length, sizeof(*code->steps), KSHAPE_GFP);
	code->columns = kvcalloc(columns, sizeof(*code->columns), KSHAPE_GFP);
	return code->steps && code->columns ? 0 : -ENOMEM;
}

/* Also for one that is all zeros, or whose making failed. */
void kshape_code_free(struct kshape_code *code)
{
	kvfree(code->steps);
	kvfree(code->columns);
	kshape_function_put(code->function);
}

static enum kshape_step_kind plan_field(const struct kshape_site *site, struct kshape_step *step)
{
	int offset;
	u32 way;

	while (step->ways < KSHAPE_SITE_WAYS &&
	       kshape_site_way(site, step->ways, &step->shapes[step->ways], &offset))
		step->offsets[step->ways++] = offset;
	/* No shape, and no body, has this id. */
	for (way = step->ways; way < KSHAPE_SITE_WAYS; way++)
		step->shapes[way] = U64_MAX;
	return step->ways && !READ_ONCE(site->megamorphic) ? KSHAPE_STEP_FIELD :
	       KSHAPE_STEP_GENERIC;
}

/* An instruction that has never run gets a generic step, which needs no guard. */
void kshape_plan_step(struct kshape_function *function, u32 at, bool guards,
		      struct kshape_step *step)
{
	u8 code = function->code[at].code, seen = READ_ONCE(function->feedback[at]);

	*step = (struct kshape_step){ .kind = KSHAPE_STEP_GENERIC };
	guards &= !(seen & KSHAPE_SAW_OTHER);
	step->looks_up = code == KSHAPE_BC_GET && READ_ONCE(function->sites[at]->megamorphic) &&
			 function->sites[at]->name.len <= FIELD_NAME_MAX;
	if (code == KSHAPE_BC_GET && guards && function->sites[at]->name.len <= FIELD_NAME_MAX)
		step->kind = plan_field(function->sites[at], step);
	else if (kshape_is_ordering(code) && guards && seen)
		step->kind = seen == KSHAPE_SAW_INT ? KSHAPE_STEP_INTEGER_COMPARE :
						      KSHAPE_STEP_NUMBER_COMPARE;
	else if (code == KSHAPE_BC_EQ || code == KSHAPE_BC_NE)
		step->kind = KSHAPE_STEP_WORD_COMPARE;
	else if (code == KSHAPE_BC_MOVE)
		step->kind = KSHAPE_STEP_MOVE;
	else if (code == KSHAPE_BC_NOT || code == KSHAPE_BC_IS_NULLISH)
		step->kind = KSHAPE_STEP_TEST;
	else if (kshape_is_jump(code))
		step->kind = KSHAPE_STEP_BRANCH;
	else if (code >= KSHAPE_BC_OUTPUT)
		step->kind = KSHAPE_STEP_OUTPUT;
}

void kshape_code_compile(struct kshape_code *code, u32 version)
{
	struct kshape_function *function = code->function;
	struct kshape_column *column = code->columns + function->register_count;
	u32 at;

	for (at = 0; at < function->constant_count; at++)
		memset64(column++->words, function->constants[at], KSHAPE_BATCH);
	for (at = 0; at < function->length; at++) {
		kshape_plan_step(function, at, version <= KSHAPE_DEOPTS_MAX, &code->steps[at]);
		if (!code->truth_only && function->code[at].code == KSHAPE_BC_OUTPUT)
			code->steps[at].column = column++->words;
	}
	code->version = version;
}

const char *kshape_step_name(enum kshape_step_kind kind)
{
	static const char *const names[] = {
		[KSHAPE_STEP_GENERIC] = "generic",
		[KSHAPE_STEP_FIELD] = "field",
		[KSHAPE_STEP_INTEGER_COMPARE] = "integer-compare",
		[KSHAPE_STEP_NUMBER_COMPARE] = "number-compare",
		[KSHAPE_STEP_WORD_COMPARE] = "word-compare",
		[KSHAPE_STEP_MOVE] = "move",
		[KSHAPE_STEP_TEST] = "test",
		[KSHAPE_STEP_BRANCH] = "branch",
		[KSHAPE_STEP_OUTPUT] = "output",
	};

	return names[kind];
}
