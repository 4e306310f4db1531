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

/* A number that is only reserved loads as NULL, and must stay. */
static void *take_entry(struct xarray *entries, u32 handle)
{
	void *entry;

	xa_lock(entries);
	entry = xa_load(entries, handle);
	if (entry)
		__xa_erase(entries, handle);
	xa_unlock(entries);
	return entry;
}

/* Return: Whether @handle had a drain. */
static bool end_drain(struct kshape_client *client, u32 handle, bool delivered)
{
	struct drain *drain = NULL;

	/* Only the drains of other handles can come and go meanwhile. */
	if (!data_race(xa_empty(&client->drains)))
		drain = take_entry(&client->drains, handle);
	if (!drain)
		return false;
	kshape_drain_end(drain->source, drain->parcel, delivered);
	kshape_put(drain->source);
	kfree(drain);
	return true;
}

static int drain_to(struct kshape_client *client, struct kshape_container *source, u32 handle,
		    struct kshape_value *datum, bool *from_before)
{
	struct drain *drain = kmalloc(sizeof(*drain), KSHAPE_GFP);
	struct kshape_container *parcel;

	/* Inserting NULL reserves the place. */
	if (!drain || xa_insert(&client->drains, handle, NULL, KSHAPE_GFP)) {
		kfree(drain);
		return -ENOMEM;
	}
	parcel = kshape_drain(source, from_before);
	if (IS_ERR(parcel)) {
		xa_release(&client->drains, handle);
		kfree(drain);
		return PTR_ERR(parcel);
	}
	rcu_read_lock();
	*datum = __kshape_sized(kshape_type(parcel), handle, kshape_size(parcel));
	rcu_read_unlock();
	/* Once it is stored, another thread can end the drain. */
	*drain = (struct drain){ kshape_hold(source), kshape_hold(parcel) };
	xa_store(&client->drains, handle, drain, KSHAPE_GFP);
	kshape_handle_fill(client, handle, parcel);
	return 0;
}

/* Drain @source to a new handle, which *@datum describes.  All that can fail comes first. */
int kshape_handle_drain(struct kshape_client *client, struct kshape_container *source,
			struct kshape_value *datum, bool *from_before)
{
	u32 handle;
	int err = kshape_handle_open(client, NULL, &handle);

	if (err)
		return err;
	err = drain_to(client, source, handle, datum, from_before);
	if (err)
		kshape_handle_fill(client, handle, NULL);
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
	container = take_entry(&client->handles, handle);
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
