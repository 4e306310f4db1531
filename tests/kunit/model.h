/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The reference for Maps, Sets and objects: a list of entries, searched from end
 * to end.  Each operation is done to both, and their answers must agree.
 */
#ifndef KSHAPE_TEST_MODEL_H
#define KSHAPE_TEST_MODEL_H

#include "contents.h"
#include "dice.h"

#define MODEL_KEYS	700
#define MODEL_CURSORS	4

#define MODEL_ASSERT(model, condition) \
	KUNIT_ASSERT_TRUE_MSG((model)->test, condition, "step %u", (model)->step)

struct model_cursor {
	struct kshape_cursor real;
	u64 next;		/* the birth to go on from */
	u64 end;		/* 0 until the first read */
};

struct model {
	struct kunit *test;
	struct rnd_state dice;
	struct kshape_container *container;
	u32 step;

	struct kshape_value keys[MODEL_KEYS];
	char key_bytes[MODEL_KEYS][24];

	/* In order.  An entry's birth is how many insertions there had been, with its own. */
	struct {
		u32 key;
		u64 birth;
	} order[MODEL_KEYS];
	struct kshape_entry entries[MODEL_KEYS];
	u32 count;
	u64 births;
	struct model_cursor cursors[MODEL_CURSORS];
};

struct model *new_model(struct kunit *test, u32 type);
void model_start(struct model *model, struct kshape_container *container);

/* Keys are given by their place in model->keys. */
int model_find(struct model *model, u32 key);
struct kshape_value model_value(struct model *model, u32 key);
bool model_set(struct model *model, u32 key);
bool model_delete(struct model *model, u32 key);
void model_move(struct model *model, u32 key);
bool model_note(struct model *model, u32 key, struct kshape_value value);
void model_forget(struct model *model, u32 place);

void model_check(struct model *model);

#endif
