// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Handles: a descriptor's own numbers for the containers that it holds. */
#include <linux/slab.h>
#include <kshape/atomic.h>

#include "dev/client.h"

/* A drain whose result has a handle.  It holds both containers. */
struct drain {
	struct kshape_container *source;
	struct kshape_container *parcel;
};

/* The handle takes a reference of its own.  With NULL, its number is only reserved. */
int kshape_handle_open(struct kshape_client *client, struct kshape_container *container,
		       u32 *handle)
{
	int err = xa_alloc(&client->handles, handle, kshape_hold(container),
			   XA_LIMIT(1, KSHAPE_HANDLES_MAX), KSHAPE_GFP);

	if (err)
		kshape_drop_container(client->store, container);
	return err == -EBUSY ? -EMFILE : err;
}

/* Give a reserved handle the caller's reference, or with NULL free its number. */
void kshape_handle_fill(struct kshape_client *client, u32 handle,
			struct kshape_container *container)
{
	if (container)
		xa_store(&client->handles, handle, container, KSHAPE_GFP);
	else
		xa_release(&client->handles, handle);
}

/* Return: Whether @handle had a drain. */
static bool end_drain(struct kshape_client *client, u32 handle, bool delivered)
{
	struct drain *drain = xa_empty(&client->drains) ? NULL : xa_erase(&client->drains, handle);

	if (!drain)
		return false;
	kshape_drain_end(drain->source, drain->parcel, delivered);
	kshape_put(drain->source);
	kfree(drain);
	return true;
}

/* Takes over @parcel, from kshape_drain().  If this fails, the next drain gives it again. */
int kshape_handle_open_drained(struct kshape_client *client, struct kshape_container *source,
			       struct kshape_container *parcel, u32 *handle)
{
	struct drain *drain = kmalloc(sizeof(*drain), KSHAPE_GFP);
	int err = drain ? kshape_handle_open(client, NULL, handle) : -ENOMEM;

	if (!err) {
		*drain = (struct drain){ kshape_hold(source), parcel };
		/* From the insertion on, another thread can end the drain. */
		kshape_hold(parcel);
		err = xa_insert(&client->drains, *handle, drain, KSHAPE_GFP);
		kshape_handle_fill(client, *handle, err ? NULL : parcel);
		if (!err)
			return 0;
		kshape_drop_container(client->store, parcel);
		kshape_drop_container(client->store, source);
	}
	kfree(drain);
	kshape_drain_end(source, parcel, false);
	return err;
}

int kshape_handle_delivered(struct kshape_client *client, u32 handle)
{
	return end_drain(client, handle, true) ? kshape_handle_close(client, handle) : -EBADF;
}

int kshape_handle_close(struct kshape_client *client, u32 handle)
{
	struct kshape_container *container;

	end_drain(client, handle, false);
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
	bool any = !xa_empty(&client->handles);
	struct kshape_container *container;
	unsigned long handle;
	struct drain *drain;

	xa_for_each(&client->drains, handle, drain) {
		end_drain(client, handle, false);
		cond_resched();
	}
	xa_for_each(&client->handles, handle, container) {
		xa_erase(&client->handles, handle);
		kshape_drop_container(client->store, container);
		cond_resched();
	}
	if (any)
		kshape_collect_soon(client->store);
	xa_destroy(&client->handles);
	xa_destroy(&client->drains);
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
