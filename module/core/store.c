// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One store's life, and its root. */
#include <linux/cred.h>
#include <linux/memcontrol.h>
#include <linux/slab.h>

#include "core/attention.h"
#include "core/word.h"

static int make_root(struct kshape_store *store, const struct kshape_store_options *options)
{
	struct kshape_container *root;
	int err;

	err = kshape_types[KSHAPE_OBJECT]->store_init(store);
	if (err)
		return err;
	if (!kshape_has_limits(&options->limits))
		root = kshape_new(store, options->root_type ?: KSHAPE_OBJECT);
	else if (options->root_type == KSHAPE_MAP)
		root = kshape_cache_new(store, &options->limits);
	else
		return -EINVAL;
	if (IS_ERR(root))
		return PTR_ERR(root);
	store->root = kshape_cell_word(&root->cell);
	return 0;
}

static void init_parts(struct kshape_store *store)
{
	refcount_set(&store->users, 1);
	refcount_set(&store->pins, 1);
	spin_lock_init(&store->root_lock);
	xa_init_flags(&store->containers, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	xa_init_flags(&store->sites, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	xa_init_flags(&store->functions, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	xa_init_flags(&store->parcels, XA_FLAGS_ACCOUNT);
	mutex_init(&store->prototype_lock);
	init_rwsem(&store->save_lock);
	init_rwsem(&store->path_lock);
	init_waitqueue_head(&store->resumed);
	init_waitqueue_head(&store->changed);
	atomic64_set(&store->version, 1);
	kshape_types[KSHAPE_MAP]->store_init(store);
	kshape_collector_init(&store->collector);
	kshape_event_log_init(&store->log);
}

/* The store comes with one user, and is not yet listed. */
struct kshape_store *kshape_store_alloc(const struct kshape_store_options *options,
					const struct cred *owner, bool unprivileged)
{
	struct kshape_payer *payer;
	struct kshape_store *store;
	int err;

	if (options->has_mode && options->mode & ~0666)
		return ERR_PTR(-EINVAL);
	payer = unprivileged ? kshape_payer_join(owner->euid) : NULL;
	if (IS_ERR(payer))
		return ERR_CAST(payer);
	store = kvzalloc(sizeof(*store), KSHAPE_GFP);
	if (!store) {
		kshape_payer_leave(payer);
		return ERR_PTR(-ENOMEM);
	}

	store->max_bytes = options->max_bytes ?: kshape_default_quota();
	store->payer = payer;
	store->memcg = get_mem_cgroup_from_mm(current->mm);
	store->uid = owner->euid;
	store->gid = owner->egid;
	store->mode = options->has_mode ? options->mode : 0600;
	init_parts(store);

	store->census = alloc_percpu_gfp(struct kshape_census, KSHAPE_GFP);
	err = kshape_graveyard_init(&store->graveyard) ?:
	      store->census ? make_root(store, options) : -ENOMEM;
	if (err) {
		kshape_store_free(store);
		return ERR_PTR(err);
	}
	return store;
}

/* If it succeeds, *@word is the one displaced. */
static int swap_root(struct kshape_store *store, const struct kshape_condition *condition,
		     u64 *word)
{
	int err = 0;

	spin_lock(&store->root_lock);
	while (kshape_is_paused(store)) {
		spin_unlock(&store->root_lock);
		kshape_await_resume(store);
		spin_lock(&store->root_lock);
	}
	if (store->destroyed)
		err = -ESTALE;
	else if (condition && !kshape_meets(condition, kshape_unpack(store->root), 0))
		err = -ECANCELED;
	if (!err) {
		*word = kshape_word_replace(&store->root, *word);
		kshape_note_change(store);
	}
	spin_unlock(&store->root_lock);
	return err;
}

/* Let go of the root now, so that a lingering user pins only what it holds itself. */
void kshape_store_end(struct kshape_store *store)
{
	u64 old;

	spin_lock(&store->root_lock);
	old = kshape_word_replace(&store->root, KSHAPE_HOLE);
	spin_unlock(&store->root_lock);
	wake_up_all(&store->changed);
	kshape_retire(store, old);
}

/* The store must be unlisted, with no user left. */
void kshape_store_free(struct kshape_store *store)
{
	kshape_types[KSHAPE_MAP]->store_exit(store);
	kshape_store_end(store);
	/* Readers may be in the store itself, so a grace period is due whatever its root was. */
	__kshape_retire(store, KSHAPE_HOLE);
	kshape_collector_stop(store);
	kshape_break_cycles(store);
	kshape_types[KSHAPE_OBJECT]->store_exit(store);
	kshape_store_unpin(store);
}

void kshape_store_unpin(struct kshape_store *store)
{
	if (!refcount_dec_and_test(&store->pins))
		return;
	/* A module still holds a container, site or function.  Leak rather than free under it. */
	if (WARN_ON_ONCE(atomic64_read(&store->bytes) || !xa_empty(&store->sites) ||
			 !xa_empty(&store->functions)))
		return;
	xa_destroy(&store->containers);
	xa_destroy(&store->sites);
	xa_destroy(&store->functions);
	xa_destroy(&store->parcels);
	kshape_graveyard_exit(&store->graveyard);
	free_percpu(store->census);
	mem_cgroup_put(store->memcg);
	kshape_payer_leave(store->payer);
	kvfree(store);
}

/**
 * kshape_root() - read a store's root
 * @store: the store
 *
 * Context: Any context but NMI, under rcu_read_lock().
 * Return: The root, lent until rcu_read_unlock(); %KSHAPE_ABSENT once the store
 * is destroyed.
 */
struct kshape_value kshape_root(struct kshape_store *store)
{
	kshape_assert_reader();
	return kshape_unpack(READ_ONCE(store->root));
}
EXPORT_SYMBOL_GPL(kshape_root);

/* @condition may be NULL.  Return: As from kshape_set_root(), or -ECANCELED. */
int kshape_set_root_if(struct kshape_store *store, const struct kshape_condition *condition,
		       struct kshape_value value)
{
	u64 word;
	int err;

	might_sleep();
	err = kshape_pack(store, value, &word);
	if (err)
		return err;
	err = swap_root(store, condition, &word);
	if (err)
		kshape_drop(store, word);
	else
		kshape_retire(store, word);
	return err;
}

/**
 * kshape_set_root() - replace a store's root
 * @store: the store
 * @value: the new root.  Readers see all of the old one or all of this
 *
 * Context: Process context.  May sleep.
 * Return: 0, -ESTALE if the store is destroyed, or an error as from kshape_set().
 */
int kshape_set_root(struct kshape_store *store, struct kshape_value value)
{
	return kshape_set_root_if(store, NULL, value);
}
EXPORT_SYMBOL_GPL(kshape_set_root);
