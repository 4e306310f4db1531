// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/cred.h>
#include <linux/ctype.h>
#include <linux/mutex.h>

#include "core/registry.h"

/* Guards everything below.  A listed store is not freed while it is held. */
static DEFINE_MUTEX(registry_lock);
static DEFINE_XARRAY_ALLOC1(stores_by_id);
static struct rb_root stores_by_name = RB_ROOT;
static u32 next_id;
static const struct kshape_store_watcher *store_watcher;

/* A leading letter keeps names apart from the numbers of unnamed stores. */
static bool is_valid_name(const char *name)
{
	size_t len = strnlen(name, KSHAPE_NAME_MAX + 1);
	size_t i;

	if (len > KSHAPE_NAME_MAX || !isalpha(name[0]))
		return false;
	for (i = 0; i < len; i++)
		if (!isascii(name[i]) || !(isalnum(name[i]) || strchr("_.-", name[i])))
			return false;
	return true;
}

static int compare_name(const void *name, const struct rb_node *node)
{
	return strcmp(name, rb_entry(node, struct kshape_store, by_name)->name);
}

static int compare_stores(struct rb_node *new, const struct rb_node *node)
{
	return compare_name(rb_entry(new, struct kshape_store, by_name)->name, node);
}

static int add_name(struct kshape_store *store, const char *name)
{
	lockdep_assert_held(&registry_lock);
	if (rb_find(name, &stores_by_name, compare_name))
		return -EEXIST;
	spin_lock(&store->root_lock);
	strscpy(store->name, name, sizeof(store->name));
	spin_unlock(&store->root_lock);
	rb_find_add(&store->by_name, &stores_by_name, compare_stores);
	refcount_inc(&store->users);
	return 0;
}

static int list_store(struct kshape_store *store, const char *name)
{
	int err;

	lockdep_assert_held(&registry_lock);
	err = xa_alloc_cyclic(&stores_by_id, &store->id, store, xa_limit_31b, &next_id, GFP_KERNEL);
	if (err < 0)
		return err;
	err = name ? add_name(store, name) : 0;
	if (err)
		xa_erase(&stores_by_id, store->id);
	else
		store_watcher->listed(store);
	return err;
}

static bool is_listed(struct kshape_store *store)
{
	lockdep_assert_held(&registry_lock);
	return xa_load(&stores_by_id, store->id) == store;
}

/* Return: 0, -ESTALE if the store was not listed, or -EBUSY if it is protected. */
static int unlist_store(struct kshape_store *store)
{
	int err;

	mutex_lock(&registry_lock);
	err = !is_listed(store) ? -ESTALE : store->protectors ? -EBUSY : 0;
	if (!err) {
		/* Here, so that whoever finds the name gone finds its descriptors stale too. */
		spin_lock(&store->root_lock);
		WRITE_ONCE(store->destroyed, true);
		spin_unlock(&store->root_lock);
		xa_erase(&stores_by_id, store->id);
		if (store->name[0])
			rb_erase(&store->by_name, &stores_by_name);
		store_watcher->unlisted(store);
	}
	mutex_unlock(&registry_lock);
	return err;
}

/* Return: 0, -EINVAL, -EEXIST, -ESTALE, or -EISNAM if it has a name. */
int kshape_store_name(struct kshape_store *store, const char *name)
{
	int err;

	if (!is_valid_name(name))
		return -EINVAL;
	mutex_lock(&registry_lock);
	err = !is_listed(store) ? -ESTALE : store->name[0] ? -EISNAM : add_name(store, name);
	if (!err) {
		store_watcher->unlisted(store);
		store_watcher->listed(store);
	}
	mutex_unlock(&registry_lock);
	return err;
}

struct kshape_store *kshape_store_create_as(const struct kshape_store_options *options,
					    const struct cred *owner, bool unprivileged)
{
	struct kshape_store *store;
	int err;

	if (options->name && !is_valid_name(options->name))
		return ERR_PTR(-EINVAL);
	store = kshape_store_alloc(options, owner, unprivileged);
	if (IS_ERR(store))
		return store;

	mutex_lock(&registry_lock);
	err = list_store(store, options->name);
	mutex_unlock(&registry_lock);
	if (err) {
		kshape_store_free(store);
		return ERR_PTR(err);
	}
	return store;
}

/**
 * kshape_store_create() - make a store, owned by the current task's user
 * @options: how to make it, or %NULL for an unnamed one with the defaults
 *
 * Context: Process context.  May sleep.
 * Return: The store, for kshape_store_close(), or an error pointer: -EINVAL for
 * a bad name, mode, root type or limits, -EEXIST, -EDQUOT or -ENOMEM.
 */
struct kshape_store *kshape_store_create(const struct kshape_store_options *options)
{
	static const struct kshape_store_options defaults;

	return kshape_store_create_as(options ?: &defaults, current_cred(), false);
}
EXPORT_SYMBOL_GPL(kshape_store_create);

/**
 * kshape_store_open() - find a named store, whatever its mode
 * @name: its name
 *
 * Context: Process context.  May sleep.
 * Return: The store, for kshape_store_close(), or an error pointer: -EINVAL for
 * a bad name, or -ENOENT.
 */
struct kshape_store *kshape_store_open(const char *name)
{
	struct kshape_store *store = ERR_PTR(-ENOENT);
	struct rb_node *node;

	if (!is_valid_name(name))
		return ERR_PTR(-EINVAL);
	mutex_lock(&registry_lock);
	node = rb_find(name, &stores_by_name, compare_name);
	if (node) {
		store = rb_entry(node, struct kshape_store, by_name);
		refcount_inc(&store->users);
	}
	mutex_unlock(&registry_lock);
	return store;
}
EXPORT_SYMBOL_GPL(kshape_store_open);

/**
 * kshape_store_close() - stop using a store
 * @store: the store.  First put its containers and destroy its sites
 *
 * The last user of an unnamed or destroyed store waits for readers, then frees it.
 *
 * Context: Process context.  May sleep.
 */
void kshape_store_close(struct kshape_store *store)
{
	might_sleep();
	if (!refcount_dec_and_test(&store->users))
		return;
	unlist_store(store);
	kshape_store_free(store);
}
EXPORT_SYMBOL_GPL(kshape_store_close);

/**
 * kshape_store_destroy() - take away a store's name and its root
 * @store: the store, which the caller must still close
 *
 * Containers that a module holds stay usable.  Processes get -ESTALE.
 *
 * Context: Process context.  May sleep.
 * Return: 0, -ESTALE if it is already destroyed, or -EBUSY if it is protected.
 */
int kshape_store_destroy(struct kshape_store *store)
{
	int err = unlist_store(store);

	if (err)
		return err;
	kshape_store_end(store);
	if (store->name[0])
		refcount_dec(&store->users);
	return 0;
}
EXPORT_SYMBOL_GPL(kshape_store_destroy);

/**
 * kshape_store_protect() - keep a store from being destroyed, even by root
 * @store: the store
 *
 * Those who may write it can still change anything in it.
 *
 * Context: Process context.  May sleep.
 * Return: 0, or -ESTALE if it is already destroyed.
 */
int kshape_store_protect(struct kshape_store *store)
{
	int err = -ESTALE;

	mutex_lock(&registry_lock);
	if (is_listed(store)) {
		WRITE_ONCE(store->protectors, store->protectors + 1);
		refcount_inc(&store->users);
		err = 0;
	}
	mutex_unlock(&registry_lock);
	return err;
}
EXPORT_SYMBOL_GPL(kshape_store_protect);

/**
 * kshape_store_unprotect() - undo one kshape_store_protect()
 * @store: the store, which the caller must still close
 *
 * Context: Process context.  May sleep.
 */
void kshape_store_unprotect(struct kshape_store *store)
{
	mutex_lock(&registry_lock);
	if (!WARN_ON_ONCE(!store->protectors)) {
		WRITE_ONCE(store->protectors, store->protectors - 1);
		refcount_dec(&store->users);
	}
	mutex_unlock(&registry_lock);
}
EXPORT_SYMBOL_GPL(kshape_store_unprotect);

/* Return: The store with the lowest id above @after, for kshape_store_close(); or NULL. */
struct kshape_store *kshape_store_open_next(u32 after)
{
	struct kshape_store *store;
	unsigned long id = after;

	mutex_lock(&registry_lock);
	do
		store = xa_find_after(&stores_by_id, &id, ULONG_MAX, XA_PRESENT);
	while (store && !refcount_inc_not_zero(&store->users));
	mutex_unlock(&registry_lock);
	return store;
}

void kshape_registry_init(const struct kshape_store_watcher *watcher)
{
	store_watcher = watcher;
}

/* Every user has gone, so only their names keep stores alive. */
void kshape_registry_exit(void)
{
	struct kshape_store *store;
	unsigned long id;

	xa_for_each(&stores_by_id, id, store) {
		WARN_ON_ONCE(!store->name[0] || refcount_read(&store->users) != 1);
		unlist_store(store);
		kshape_store_free(store);
	}
	xa_destroy(&stores_by_id);
}
