// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "ours.h"

struct kshape_store *our_store;
static unsigned int users;

static void leave_store(void)
{
	if (!--users)
		kshape_store_close(our_store);
}

static int init_container(struct ours *ours, u32 type)
{
	if (!users)
		our_store = kshape_store_create(&(struct kshape_store_options){});
	if (IS_ERR(our_store))
		return PTR_ERR(our_store);
	users++;
	ours->container = kshape_new(our_store, type);
	if (IS_ERR(ours->container))
		leave_store();
	return PTR_ERR_OR_ZERO(ours->container);
}

int ours_init_map(void *table)
{
	return init_container(table, KSHAPE_MAP);
}

int ours_init_array(void *table)
{
	return init_container(table, KSHAPE_ARRAY);
}

void ours_settle(void *table)
{
	kshape_store_settle(our_store);
}

void ours_destroy(void *table)
{
	kshape_put(held(table));
	leave_store();
}
