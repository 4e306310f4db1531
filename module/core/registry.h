/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* All stores, by id and by name. */
#ifndef KSHAPE_CORE_REGISTRY_H
#define KSHAPE_CORE_REGISTRY_H

#include "core/store.h"

/* Told of each store under the registry's lock, which it must not take. */
struct kshape_store_watcher {
	void (*listed)(struct kshape_store *store);
	void (*unlisted)(struct kshape_store *store);
};

void kshape_registry_init(const struct kshape_store_watcher *watcher);
void kshape_registry_exit(void);
struct kshape_store *kshape_store_create_as(const struct kshape_store_options *options,
					    const struct cred *owner);
int kshape_store_stat_next(u32 after, struct kshape_stat *stat);

#endif
