/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How each writer that never sleeps begins and ends. */
#ifndef KSHAPE_API_NOWAIT_H
#define KSHAPE_API_NOWAIT_H

#include <kshape/nowait.h>

#include "table/map.h"

static __always_inline int kshape_check_nowait(const struct kshape_container *container,
					       struct kshape_value key, bool takes_objects)
{
	lockdep_assert_irqs_enabled();
	if (kshape_is_object(container) ? !takes_objects :
	    !kshape_is_map_or_set(container) || kshape_is_weak(container))
		return -EOPNOTSUPP;
	return kshape_is_container_type(key.type) ? -EDOM : 0;
}

/* Return: @err. */
static __always_inline int kshape_tally_nowait(struct kshape_store *store, int err)
{
	if (unlikely(err) && err != -ENOENT)
		this_cpu_inc(store->census->refused);
	return err;
}

#endif
