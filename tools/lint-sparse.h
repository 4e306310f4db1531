/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Read by sparse before each file. The kernel's rb_link_node_rcu() stores to a
 * pointer without __rcu, and that error would silence every later warning.
 */
#include <linux/kconfig.h>
#include <linux/compiler_types.h>
#include <linux/rbtree.h>

#define rb_link_node_rcu rb_link_node
