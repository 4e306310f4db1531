/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What every use of rhashtable as a peer shares. */
#ifndef BENCH_PEER_TABLE_H
#define BENCH_PEER_TABLE_H

#include <linux/rhashtable.h>

#include "subject.h"

void bench_rhashtable_settle(void *table);

/* Add an entry unless its key is there.  Inlined, so that @params stay constants. */
static __always_inline int bench_rhashtable_add(struct rhashtable *table, const void *key,
						struct rhash_head *head,
						const struct rhashtable_params params)
{
	for (;;) {
		void *old = __rhashtable_insert_fast(table, key, head, params, false);

		/* Its worker resizes now, which keeps the next inserts on the fast path. */
		if (unlikely(work_pending(&table->run_work)))
			bench_rhashtable_settle(table);
		if (likely(old != ERR_PTR(-EBUSY)))
			return IS_ERR(old) ? PTR_ERR(old) : old ? -EEXIST : 0;
		bench_rhashtable_settle(table);
	}
}

#endif
