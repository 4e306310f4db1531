// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands on whole stores. */
#include <linux/cred.h>
#include <linux/file.h>

#include "core/registry.h"
#include "dev/access.h"
#include "dev/client.h"

static bool is_padded(const char name[KSHAPE_NAME_MAX + 1])
{
	size_t len = strnlen(name, KSHAPE_NAME_MAX);

	return !memchr_inv(name + len, 0, KSHAPE_NAME_MAX + 1 - len);
}

static int attach(struct kshape_client *client,
		  struct kshape_store *find(const struct file *, const void *, bool),
		  const void *request, bool write)
{
	struct kshape_store *store;

	if (write && !(client->file->f_mode & FMODE_WRITE))
		return -EROFS;
	mutex_lock(&client->lock);
	store = client->store ? ERR_PTR(-EISCONN) : find(client->file, request, write);
	if (!IS_ERR(store)) {
		client->writable = write;
		/* Pairs with kshape_client_store(). */
		smp_store_release(&client->store, store);
	}
	mutex_unlock(&client->lock);
	return PTR_ERR_OR_ZERO(store);
}

static struct kshape_store *create_store(const struct file *file, const void *options, bool write)
{
	return kshape_store_create_as(options, file->f_cred, kshape_is_unprivileged(file));
}

int kshape_cmd_create(struct kshape_client *client, void __user *arg, size_t size)
{
	struct kshape_create create;
	int err = kshape_fetch(&create, sizeof(create), arg, size);

	if (err)
		return err;
	if (create.flags & ~KSHAPE_CREATE_MODE || !is_padded(create.name) ||
	    create.mode > (create.flags & KSHAPE_CREATE_MODE ? U16_MAX : 0))
		return -EINVAL;
	return attach(client, create_store, &(struct kshape_store_options){
		.name = create.name[0] ? create.name : NULL,
		.max_bytes = create.max_bytes,
		.root_type = create.root_type,
		.limits = { create.max_entries, create.ttl_ns },
		.mode = create.mode,
		.has_mode = create.flags & KSHAPE_CREATE_MODE,
	}, true);
}

static int fetch_name(struct kshape_name *name, u32 known_flags, void __user *arg, size_t size)
{
	int err = kshape_fetch(name, sizeof(*name), arg, size);

	if (!err && (name->flags & ~known_flags || name->reserved || !is_padded(name->name)))
		return -EINVAL;
	return err;
}

static struct kshape_store *open_store(const struct file *file, const void *name, bool write)
{
	struct kshape_store *store = kshape_store_open(name);

	if (IS_ERR(store) || kshape_may_attach(file, store, write))
		return store;
	kshape_store_close(store);
	return ERR_PTR(-EACCES);
}

int kshape_cmd_open(struct kshape_client *client, void __user *arg, size_t size)
{
	struct kshape_name name;

	return fetch_name(&name, KSHAPE_OPEN_WRITE, arg, size) ?:
	       attach(client, open_store, name.name, name.flags & KSHAPE_OPEN_WRITE);
}

static struct kshape_store *join_store(const struct file *file, const void *request, bool write)
{
	const struct file *other = request;
	struct kshape_client *theirs = other->private_data;
	struct kshape_store *store;

	if (other->f_op != file->f_op)
		return ERR_PTR(-EBADF);
	store = kshape_client_store(theirs);
	if (IS_ERR(store))
		return store;
	if (write && !theirs->writable)
		return ERR_PTR(-EROFS);
	refcount_inc(&store->users);
	return store;
}

int kshape_cmd_join(struct kshape_client *client, void __user *arg, size_t size)
{
	struct kshape_join join;
	struct file *other;
	int err = kshape_fetch(&join, sizeof(join), arg, size);

	if (err || join.flags & ~KSHAPE_OPEN_WRITE)
		return err ?: -EINVAL;
	other = fget(join.fd);
	if (!other)
		return -EBADF;
	err = attach(client, join_store, other, join.flags & KSHAPE_OPEN_WRITE);
	fput(other);
	return err;
}

/* An attached descriptor may have been passed on, so it must reach no other store. */
static struct kshape_store *open_to_manage(struct kshape_client *client, const char *name)
{
	if (READ_ONCE(client->store))
		return ERR_PTR(-EISCONN);
	return client->file->f_mode & FMODE_WRITE ? kshape_store_open(name) : ERR_PTR(-EROFS);
}

/* For the same reason, the right to write through it is not the right to manage its store. */
static struct kshape_store *attached_to_manage(struct kshape_client *client)
{
	struct kshape_store *store = kshape_client_store(client);

	if (IS_ERR(store))
		return store;
	if (!client->writable)
		return ERR_PTR(-EROFS);
	if (!uid_eq(client->file->f_cred->euid, current_euid()))
		return ERR_PTR(-EPERM);
	refcount_inc(&store->users);
	return store;
}

int kshape_cmd_destroy(struct kshape_client *client, void __user *arg, size_t size)
{
	struct kshape_store *store;
	struct kshape_name name;
	int err;

	store = ERR_PTR(fetch_name(&name, 0, arg, size)) ?: open_to_manage(client, name.name);
	if (IS_ERR(store))
		return PTR_ERR(store);
	err = kshape_may_manage(client->file, store) ? kshape_store_destroy(store) : -EPERM;
	kshape_store_close(store);
	return err == -ESTALE ? -ENOENT : err;
}

int kshape_cmd_configure(struct kshape_client *client, void __user *arg, size_t size)
{
	struct kshape_settings settings;
	struct kshape_store *store;
	int err = kshape_fetch(&settings, sizeof(settings), arg, size);

	if (err || !is_padded(settings.name))
		return err ?: -EINVAL;
	store = settings.name[0] ? open_to_manage(client, settings.name) :
				   attached_to_manage(client);
	if (IS_ERR(store))
		return PTR_ERR(store);
	err = kshape_may_configure(client->file, store, &settings) ?
	      kshape_store_configure(store, &settings) : -EPERM;
	kshape_store_close(store);
	return err;
}

int kshape_cmd_name(struct kshape_client *client, void __user *arg, size_t size)
{
	struct kshape_store *store;
	struct kshape_name name;
	int err;

	store = ERR_PTR(fetch_name(&name, 0, arg, size)) ?: attached_to_manage(client);
	if (IS_ERR(store))
		return PTR_ERR(store);
	err = kshape_may_manage(client->file, store) ? kshape_store_name(store, name.name) : -EPERM;
	kshape_store_close(store);
	return err;
}

/* Those that the caller may neither read nor manage are passed over. */
static int stat_next(const struct file *file, struct kshape_stat *stat)
{
	struct kshape_store *store;
	bool shown;

	while ((store = kshape_store_open_next(stat->id))) {
		shown = kshape_may_attach(file, store, false) || kshape_may_manage(file, store);
		stat->id = store->id;
		if (shown)
			kshape_store_stat(store, stat);
		kshape_store_close(store);
		if (shown)
			return 0;
		if (kshape_yield())
			return -EINTR;
	}
	return -ENOENT;
}

static int report(struct kshape_client *client, bool own, void __user *arg, size_t size)
{
	struct kshape_stat stat;
	int err = kshape_fetch(&stat, sizeof(stat), arg, size);

	if (err || stat.flags)
		return err ?: -EINVAL;
	if (own)
		kshape_store_stat(client->store, &stat);
	else
		err = READ_ONCE(client->store) ? -EISCONN : stat_next(client->file, &stat);
	return err ?: copy_to_user(arg, &stat, sizeof(stat)) ? -EFAULT : 0;
}

int kshape_cmd_list(struct kshape_client *client, void __user *arg, size_t size)
{
	return report(client, false, arg, size);
}

int kshape_cmd_stat(struct kshape_client *client, void __user *arg, size_t size)
{
	return report(client, true, arg, size);
}
