// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "peer-table.h"

/* @table starts with an rhashtable, whose worker may queue itself again. */
void bench_rhashtable_settle(void *table)
{
	while (flush_work(&((struct rhashtable *)table)->run_work))
		cond_resched();
}
