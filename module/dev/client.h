/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* One open descriptor of /dev/kshape, and the commands that it takes. */
#ifndef KSHAPE_DEV_CLIENT_H
#define KSHAPE_DEV_CLIENT_H

#include <linux/fs.h>
#include <linux/mutex.h>
#include <linux/uaccess.h>

#include "core/word.h"
#include "dev/numbered.h"

struct kshape_client {
	struct kshape_store *store;	/* set once, under lock */
	bool writable;			/* set before store */
	bool watching;			/* lock */
	struct xarray handles;		/* each holds its container */
	struct xarray drains;		/* by handle: those not yet delivered */
	struct kshape_numbered prepared;	/* paths */
	struct kshape_numbered functions;
	u64 seen;			/* no lock: the store's version at the last read */
	struct mutex lock;
	struct file *file;
};

/* @size is that of the caller's structure at @arg. */
typedef int kshape_command_fn(struct kshape_client *client, void __user *arg, size_t size);

kshape_command_fn kshape_cmd_create, kshape_cmd_open, kshape_cmd_destroy, kshape_cmd_list;
kshape_command_fn kshape_cmd_join, kshape_cmd_configure, kshape_cmd_name;
kshape_command_fn kshape_cmd_stat, kshape_cmd_op, kshape_cmd_batch;
kshape_command_fn kshape_cmd_get_many, kshape_cmd_set_many, kshape_cmd_add_many, kshape_cmd_read;

int kshape_device_init(void);
void kshape_device_exit(void);

/* watch.c */
ssize_t kshape_client_read(struct file *file, char __user *to, size_t size, loff_t *position);
__poll_t kshape_client_poll(struct file *file, struct poll_table_struct *table);

/* Return: The attached store, or an error pointer: -ENOTCONN or -ESTALE. */
static __always_inline struct kshape_store *kshape_client_store(struct kshape_client *client)
{
	/* Pairs with the release in attach(). */
	struct kshape_store *store = smp_load_acquire(&client->store);

	if (unlikely(!store))
		return ERR_PTR(-ENOTCONN);
	return unlikely(READ_ONCE(store->destroyed)) ? ERR_PTR(-ESTALE) : store;
}

/* Copy in a structure that a newer caller may have extended with zeros. */
static __always_inline int kshape_fetch(void *to, size_t ours, const void __user *from,
					size_t theirs)
{
	/* With a constant size, the copy needs no check of the object's bounds. */
	if (likely(theirs == ours))
		return copy_from_user(to, from, ours) ? -EFAULT : 0;
	if (theirs < ours)
		return -EINVAL;
	return theirs > PAGE_SIZE ? -E2BIG : copy_struct_from_user(to, ours, from, theirs);
}

/* handles.c */
int kshape_handle_open(struct kshape_client *client, struct kshape_container *container,
		       u32 *handle);
void kshape_handle_fill(struct kshape_client *client, u32 handle,
			struct kshape_container *container);
int kshape_handle_drain(struct kshape_client *client, struct kshape_container *source,
			struct kshape_value *datum, bool *from_before);
int kshape_handle_delivered(struct kshape_client *client, u32 handle);
int kshape_handle_close(struct kshape_client *client, u32 handle);
void kshape_handles_close_all(struct kshape_client *client);

/* Under rcu_read_lock().  Return: 0, -EBADF, or -ESTALE. */
static __always_inline int kshape_handle_value(struct kshape_client *client, u32 handle,
					       struct kshape_value *value)
{
	u64 word = handle ? (unsigned long)xa_load(&client->handles, handle) :
			    READ_ONCE(client->store->root);

	if (likely(kshape_is_cell(word) && !kshape_is_box(kshape_word_cell(word)))) {
		*value = __kshape_value(kshape_type((struct kshape_container *)word), word);
		return 0;
	}
	*value = kshape_unpack(word);
	if (unlikely(kshape_is_absent(*value)))
		return handle ? -EBADF : -ESTALE;
	return 0;
}

struct kshape_container *kshape_handle_hold(struct kshape_client *client, u32 handle);

#endif
