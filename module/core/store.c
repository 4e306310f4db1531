// SPDX-License-Identifier: GPL-2.0 OR MIT
/* One store's life, its root and its figures. */
#include <linux/cred.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "core/container.h"
#include "core/store.h"
#include "core/word.h"

static int make_root(struct kshape_store *store, u32 type)
{
	struct kshape_container *root;
	int err;

	err = kshape_types[KSHAPE_OBJECT]->store_init(store);
	if (err)
		return err;
	root = kshape_new(store, type ?: KSHAPE_OBJECT);
	if (IS_ERR(root))
		return PTR_ERR(root);
	store->root = kshape_cell_word(&root->cell);
	return 0;
}

/* The store comes with one user, and is not yet listed. */
struct kshape_store *kshape_store_alloc(const struct kshape_store_options *options,
					const struct cred *owner)
{
	struct kshape_store *store;
	int err;

	if (options->has_mode && options->mode & ~0666)
		return ERR_PTR(-EINVAL);
	store = kvzalloc(sizeof(*store), GFP_KERNEL_ACCOUNT);
	if (!store)
		return ERR_PTR(-ENOMEM);

	store->max_bytes = options->max_bytes ?: (u64)totalram_pages() * PAGE_SIZE / 4;
	store->uid = owner->euid;
	store->gid = owner->egid;
	store->mode = options->has_mode ? options->mode : 0600;
	if (options->name)
		strscpy(store->name, options->name, sizeof(store->name));
	refcount_set(&store->users, 1);
	refcount_set(&store->pins, 1);
	spin_lock_init(&store->root_lock);
	xa_init_flags(&store->containers, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	xa_init_flags(&store->sites, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	xa_init_flags(&store->functions, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	kshape_graveyard_init(&store->graveyard);
	kshape_collector_init(&store->collector);
	mutex_init(&store->prototype_lock);
	kshape_event_log_init(&store->log);

	store->census = alloc_percpu_gfp(struct kshape_census, GFP_KERNEL_ACCOUNT);
	err = store->census ? make_root(store, options->root_type) : -ENOMEM;
	if (err) {
		kshape_store_free(store);
		return ERR_PTR(err);
	}
	return store;
}

/* Takes over @word, unless it fails. */
int kshape_store_swap_root(struct kshape_store *store, u64 word)
{
	u64 old;

	spin_lock(&store->root_lock);
	if (store->destroyed) {
		spin_unlock(&store->root_lock);
		return -ESTALE;
	}
	old = kshape_word_replace(&store->root, word);
	spin_unlock(&store->root_lock);
	kshape_retire(store, old);
	return 0;
}

/* Let go of the root now, so that a lingering user pins only what it holds itself. */
void kshape_store_end(struct kshape_store *store)
{
	u64 old;

	spin_lock(&store->root_lock);
	WRITE_ONCE(store->destroyed, true);
	old = kshape_word_replace(&store->root, KSHAPE_HOLE);
	spin_unlock(&store->root_lock);
	kshape_retire(store, old);
}

/* The store must be unlisted, with no user left. */
void kshape_store_free(struct kshape_store *store)
{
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
	free_percpu(store->census);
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
	u64 word;
	int err;

	might_sleep();
	err = kshape_pack(store, value, &word);
	if (err)
		return err;
	err = kshape_store_swap_root(store, word);
	if (err)
		kshape_drop(store, word);
	return err;
}
EXPORT_SYMBOL_GPL(kshape_set_root);

static u64 census_sum(long __percpu *count)
{
	long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += data_race(*per_cpu_ptr(count, cpu));	/* only a figure to show */
	return max(sum, 0L);
}

/**
 * kshape_store_stat() - report a store's settings and use
 * @store: the store
 * @stat: filled in.  The figures are exact while nothing writes
 *
 * Context: Process context.
 */
void kshape_store_stat(struct kshape_store *store, struct kshape_stat *stat)
{
	struct kshape_census __percpu *census = store->census;

	*stat = (struct kshape_stat){
		.id = store->id,
		.uid = from_kuid_munged(current_user_ns(), store->uid),
		.gid = from_kgid_munged(current_user_ns(), store->gid),
		.mode = store->mode,
		.max_bytes = store->max_bytes,
		.bytes = atomic64_read(&store->bytes),
		.maps = census_sum(&census->containers[KSHAPE_MAP]) +
			census_sum(&census->containers[KSHAPE_WEAKMAP]),
		.sets = census_sum(&census->containers[KSHAPE_SET]) +
			census_sum(&census->containers[KSHAPE_WEAKSET]),
		.arrays = census_sum(&census->containers[KSHAPE_ARRAY]),
		.objects = census_sum(&census->containers[KSHAPE_OBJECT]),
		.shapes = census_sum(&census->shapes),
	};
	memcpy(stat->name, store->name, sizeof(stat->name));
	rcu_read_lock();
	stat->root_type = kshape_root(store).type;
	rcu_read_unlock();
}
EXPORT_SYMBOL_GPL(kshape_store_stat);
