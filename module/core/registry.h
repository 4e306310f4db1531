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
					    const struct cred *owner, bool unprivileged);
int kshape_store_name(struct kshape_store *store, const char *name);
struct kshape_store *kshape_store_open_next(u32 after);

#endif
