// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "object/lock.h"

struct kshape_object_lock kshape_object_locks[1 << KSHAPE_OBJECT_LOCK_BITS];

void kshape_object_locks_init(void)
{
	unsigned int i;

	/* Not ARRAY_SIZE(): without SMP a spinlock has no size. */
	for (i = 0; i < BIT(KSHAPE_OBJECT_LOCK_BITS); i++)
		spin_lock_init(&kshape_object_locks[i].lock);
}

/* For a value that is held, and has left its Map.  Later counts see that it has. */
void kshape_await_last_counts(struct kshape_value taken)
{
	if (taken.type != KSHAPE_OBJECT)
		return;
	spin_lock_bh(kshape_object_lock(kshape_as_object(taken.container)));
	spin_unlock_bh(kshape_object_lock(kshape_as_object(taken.container)));
}

/* As kshape_object_read(), but what kshape_count() changes is read in step. */
unsigned int kshape_object_read_whole(struct kshape_object *object, struct kshape_cursor *cursor,
				      struct kshape_entry entries[KSHAPE_PROPERTIES_MAX])
{
	unsigned int count;

	spin_lock_bh(kshape_object_lock(object));
	count = kshape_object_read(object, cursor, entries, KSHAPE_PROPERTIES_MAX);
	spin_unlock_bh(kshape_object_lock(object));
	return count;
}
