/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Who may do what to a store.  Rights are those of whoever opened the descriptor. */
#ifndef KSHAPE_DEV_ACCESS_H
#define KSHAPE_DEV_ACCESS_H

#include <linux/fs.h>

#include "core/store.h"

bool kshape_may_attach(const struct file *file, struct kshape_store *store, bool write);
bool kshape_may_manage(const struct file *file, struct kshape_store *store);
bool kshape_may_configure(const struct file *file, struct kshape_store *store,
			  const struct kshape_settings *settings);
bool kshape_is_unprivileged(const struct file *file);

#endif
