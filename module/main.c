// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Loading and unloading, and the one place that knows every part. */
#include <linux/module.h>

#include "array/array.h"
#include "debug/debugfs.h"
#include "dev/client.h"
#include "object/site.h"
#include "table/map.h"

const struct kshape_type_ops *const kshape_types[KSHAPE_TYPES] = {
	[KSHAPE_MAP] = &kshape_map_ops,
	[KSHAPE_SET] = &kshape_map_ops,
	[KSHAPE_ARRAY] = &kshape_array_ops,
	[KSHAPE_OBJECT] = &kshape_object_ops,
	[KSHAPE_WEAKMAP] = &kshape_map_ops,
	[KSHAPE_WEAKSET] = &kshape_map_ops,
};

static void stop_stores(void)
{
	kshape_registry_exit();
	kshape_debugfs_exit();
	kshape_reclaim_exit();
}

static int __init start_stores(void)
{
	int err = kshape_reclaim_init();

	if (err)
		return err;
	kshape_payers_init();
	kshape_object_locks_init();
	kshape_debugfs_init();
	kshape_registry_init(&kshape_debugfs_watcher);
	err = kshape_device_init();
	if (err)
		stop_stores();
	return err;
}

static int __init kshape_init(void)
{
	int err = kshape_memory_init();

	if (err)
		return err;
	err = kshape_sites_init() ?: start_stores();
	if (err) {
		kshape_sites_exit();
		kshape_memory_exit();
	}
	return err;
}
module_init(kshape_init);

static void __exit kshape_exit(void)
{
	kshape_device_exit();
	stop_stores();
	kshape_sites_exit();
	kshape_memory_exit();
}
module_exit(kshape_exit);

MODULE_DESCRIPTION("Ordered hash tables, elements-kind arrays and shaped objects");
MODULE_VERSION(KSHAPE_VERSION);
MODULE_LICENSE("Dual MIT/GPL");
