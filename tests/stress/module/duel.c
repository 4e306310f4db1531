// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One of two writers that can sleep, on the same few keys. */
#include <kshape/atomic.h>

#include "run.h"

#define HOT_SLOTS 4

static int write_hot_slot(struct run *run, enum arena_id arena, struct kshape_container *container)
{
	/* Boxes are rare, or the allocator would be all that is tested. */
	u32 slot = roll_below(run, HOT_SLOTS), forms = roll_below(run, 32) ? 1 : FORMS;
	struct text key_text, text;
	struct kshape_value key = to_value(key_of(arena, slot, &key_text));
	int err;

	if (arena == TYPED || is_permanent(arena, slot) || roll_below(run, 8))
		return kshape_set(container, key,
				  to_value(value_for(arena, slot, forms, roll(run), &text)));
	err = kshape_delete(container, key);
	return err == -ENOENT ? 0 : err;
}

int torture_duel(struct run *run)
{
	enum arena_id arena = run->request.arena;
	struct kshape_container *counter, *container;
	int err = 0;

	rcu_read_lock();
	counter = kshape_hold(member(run, DUEL));
	container = kshape_hold(member(run, arenas[arena].name));
	rcu_read_unlock();

	while (!err && run->request.rounds--) {
		err = kshape_add(counter, subject_in(counter), kshape_int(1), NULL);
		if (!err && run->request.rounds % 2)
			err = write_hot_slot(run, arena, container);
		rcu_read_lock();
		torture_read_slot(run, arena, roll_below(run, HOT_SLOTS));
		rcu_read_unlock();
		cond_resched();
	}
	kshape_put(container);
	kshape_put(counter);
	return err;
}
