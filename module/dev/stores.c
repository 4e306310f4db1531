// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Commands on whole stores.  Rights are those of whoever opened the descriptor. */
#include <linux/capability.h>
#include <linux/cred.h>

#include "core/registry.h"
#include "dev/client.h"

static bool is_padded(const char name[KSHAPE_NAME_MAX + 1])
{
	size_t len = strnlen(name, KSHAPE_NAME_MAX);

	return !memchr_inv(name + len, 0, KSHAPE_NAME_MAX + 1 - len);
}

static bool is_member(const struct cred *cred, kgid_t gid)
{
	int i;

	for (i = 0; i < cred->group_info->ngroups; i++)
		if (gid_eq(cred->group_info->gid[i], gid))
			return true;
	return gid_eq(cred->egid, gid);
}

/* The rules of System V IPC. */
static bool may_attach(const struct file *file, const struct kshape_store *store, bool write)
{
	umode_t wanted = write ? MAY_READ | MAY_WRITE : MAY_READ;
	umode_t granted = store->mode;

	if (uid_eq(file->f_cred->euid, store->uid))
		granted >>= 6;
	else if (is_member(file->f_cred, store->gid))
		granted >>= 3;
	return !(wanted & ~granted) || file_ns_capable(file, &init_user_ns, CAP_IPC_OWNER);
}

static bool may_destroy(const struct file *file, const struct kshape_store *store)
{
	return uid_eq(file->f_cred->euid, store->uid) ||
	       file_ns_capable(file, &init_user_ns, CAP_SYS_ADMIN);
}

static struct kshape_store *open_checked(const struct file *file, const char *name, bool write)
{
	struct kshape_store *store = kshape_store_open(name);

	if (IS_ERR(store) || may_attach(file, store, write))
		return store;
	kshape_store_close(store);
	return ERR_PTR(-EACCES);
}

/* Create the store if there are @options, and otherwise open @name. */
static int attach(struct kshape_client *client, const struct kshape_store_options *options,
		  const char *name, bool write)
{
	struct kshape_store *store;

	if (write && !(client->file->f_mode & FMODE_WRITE))
		return -EROFS;
	mutex_lock(&client->attach_lock);
	if (client->store)
		store = ERR_PTR(-EISCONN);
	else if (options)
		store = kshape_store_create_as(options, client->file->f_cred);
	else
		store = open_checked(client->file, name, write);
	if (!IS_ERR(store)) {
		client->writable = write;
		smp_store_release(&client->store, store);	/* pairs with device_ioctl() */
	}
	mutex_unlock(&client->attach_lock);
	return PTR_ERR_OR_ZERO(store);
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
	return attach(client, &(struct kshape_store_options){
		.name = create.name[0] ? create.name : NULL,
		.max_bytes = create.max_bytes,
		.root_type = create.root_type,
		.mode = create.mode,
		.has_mode = create.flags & KSHAPE_CREATE_MODE,
	}, NULL, true);
}

static int fetch_name(struct kshape_name *name, u32 known_flags, void __user *arg, size_t size)
{
	int err = kshape_fetch(name, sizeof(*name), arg, size);

	if (!err && (name->flags & ~known_flags || name->reserved || !is_padded(name->name)))
		return -EINVAL;
	return err;
}

int kshape_cmd_open(struct kshape_client *client, void __user *arg, size_t size)
{
	struct kshape_name name;

	return fetch_name(&name, KSHAPE_OPEN_WRITE, arg, size) ?:
	       attach(client, NULL, name.name, name.flags & KSHAPE_OPEN_WRITE);
}

int kshape_cmd_destroy(struct kshape_client *client, void __user *arg, size_t size)
{
	struct kshape_store *store;
	struct kshape_name name;
	int err = fetch_name(&name, 0, arg, size);

	if (err)
		return err;
	if (!(client->file->f_mode & FMODE_WRITE))
		return -EROFS;
	store = kshape_store_open(name.name);
	if (IS_ERR(store))
		return PTR_ERR(store);
	err = may_destroy(client->file, store) ? kshape_store_destroy(store) : -EPERM;
	kshape_store_close(store);
	return err == -ESTALE ? -ENOENT : err;
}

static int report(struct kshape_store *store, void __user *arg, size_t size)
{
	struct kshape_stat stat;
	int err = kshape_fetch(&stat, sizeof(stat), arg, size);

	if (err)
		return err;
	if (stat.flags)
		return -EINVAL;
	if (store)
		kshape_store_stat(store, &stat);
	else
		err = kshape_store_stat_next(stat.id, &stat);
	return err ?: copy_to_user(arg, &stat, sizeof(stat)) ? -EFAULT : 0;
}

int kshape_cmd_list(struct kshape_client *client, void __user *arg, size_t size)
{
	return report(NULL, arg, size);
}

int kshape_cmd_stat(struct kshape_client *client, void __user *arg, size_t size)
{
	return report(client->store, arg, size);
}
