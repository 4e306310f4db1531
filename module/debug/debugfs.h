/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef KSHAPE_DEBUG_DEBUGFS_H
#define KSHAPE_DEBUG_DEBUGFS_H

#include "core/registry.h"

extern const struct kshape_store_watcher kshape_debugfs_watcher;

void kshape_debugfs_init(void);
void kshape_debugfs_exit(void);

#endif
