// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Handles: a descriptor's own numbers for the containers that it holds. */
#include "dev/client.h"

/* The handle takes a reference of its own.  With NULL, its number is only reserved. */
int kshape_handle_open(struct kshape_client *client, struct kshape_container *container,
		       u32 *handle)
{
	int err = xa_alloc(&client->handles, handle, kshape_hold(container),
			   XA_LIMIT(1, KSHAPE_HANDLES_MAX), GFP_KERNEL | __GFP_NOWARN);

	if (err)
		kshape_drop_container(client->store, container);
	return err == -EBUSY ? -EMFILE : err;
}

/* Give a reserved handle the caller's reference, or with NULL free its number. */
void kshape_handle_fill(struct kshape_client *client, u32 handle,
			struct kshape_container *container)
{
	if (container)
		xa_store(&client->handles, handle, container, GFP_KERNEL);
	else
		xa_release(&client->handles, handle);
}

int kshape_handle_close(struct kshape_client *client, u32 handle)
{
	struct kshape_container *container;

	/* A reserved handle loads as NULL, and must stay. */
	xa_lock(&client->handles);
	container = xa_load(&client->handles, handle);
	if (container)
		__xa_erase(&client->handles, handle);
	xa_unlock(&client->handles);
	kshape_put(container);
	return container ? 0 : -EBADF;
}

/* The descriptor is closed, so no reader can follow its handles. */
void kshape_handles_close_all(struct kshape_client *client)
{
	struct kshape_container *container;
	unsigned long handle;

	xa_for_each(&client->handles, handle, container) {
		kshape_drop_container(client->store, container);
		cond_resched();
	}
	if (!xa_empty(&client->handles))
		kshape_collect_soon(client->store);
	xa_destroy(&client->handles);
}

/* Return: The container, held, or an error pointer: -ENOTDIR if the root is none. */
struct kshape_container *kshape_handle_hold(struct kshape_client *client, u32 handle)
{
	struct kshape_container *container;
	struct kshape_value value;
	int err;

	rcu_read_lock();
	err = kshape_handle_value(client, handle, &value);
	container = kshape_hold(kshape_to_container(value));
	rcu_read_unlock();
	return container ?: ERR_PTR(err ?: -ENOTDIR);
}
