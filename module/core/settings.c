// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A store's settings and figures. */
#include <linux/cred.h>

#include "core/container.h"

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
	struct kshape_limits limits;
	struct kshape_value root;

	*stat = (struct kshape_stat){
		.id = store->id,
		.bytes = atomic64_read(&store->bytes),
		.maps = census_sum(&census->containers[KSHAPE_MAP]) +
			census_sum(&census->containers[KSHAPE_WEAKMAP]),
		.sets = census_sum(&census->containers[KSHAPE_SET]) +
			census_sum(&census->containers[KSHAPE_WEAKSET]),
		.arrays = census_sum(&census->containers[KSHAPE_ARRAY]),
		.objects = census_sum(&census->containers[KSHAPE_OBJECT]),
		.shapes = census_sum(&census->shapes),
		.refused = census_sum(&census->refused),
		.evictions = census_sum(&census->evictions),
		.expirations = census_sum(&census->expirations),
		.undelivered = atomic64_read(&store->undelivered),
		.protectors = READ_ONCE(store->protectors),
	};
	spin_lock(&store->root_lock);
	memcpy(stat->name, store->name, sizeof(stat->name));
	stat->uid = from_kuid_munged(current_user_ns(), store->uid);
	stat->gid = from_kgid_munged(current_user_ns(), store->gid);
	stat->mode = store->mode;
	stat->max_bytes = store->max_bytes;
	root = kshape_unpack(store->root);
	limits = kshape_limits_of(root);
	spin_unlock(&store->root_lock);
	stat->root_type = root.type;
	stat->max_entries = limits.max_entries;
	stat->ttl_ns = limits.ttl_ns;
}
EXPORT_SYMBOL_GPL(kshape_store_stat);

static bool is_valid(const struct kshape_settings *settings, kuid_t uid, kgid_t gid)
{
	u32 which = settings->which;

	return !(which & ~(KSHAPE_SET_MAX_BYTES | KSHAPE_SET_UID | KSHAPE_SET_GID |
			   KSHAPE_SET_MODE)) &&
	       !(which & KSHAPE_SET_MAX_BYTES) == !settings->max_bytes &&
	       (which & KSHAPE_SET_UID ? uid_valid(uid) : !settings->uid) &&
	       (which & KSHAPE_SET_GID ? gid_valid(gid) : !settings->gid) &&
	       !(settings->mode & ~(which & KSHAPE_SET_MODE ? 0666 : 0));
}

/**
 * kshape_store_configure() - change a store's owner, group, mode or quota
 * @store: the store
 * @settings: what to change, with ids in the current user namespace; its name is not used
 *
 * Descriptors that are already attached keep their rights.
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EINVAL, -EINTR, or -EBUSY if the store holds more than the new quota.
 */
int kshape_store_configure(struct kshape_store *store, const struct kshape_settings *settings)
{
	kuid_t uid = make_kuid(current_user_ns(), settings->uid);
	kgid_t gid = make_kgid(current_user_ns(), settings->gid);
	u64 quota = settings->max_bytes ?: U64_MAX;

	if (!is_valid(settings, uid, gid))
		return -EINVAL;
	if (atomic64_read(&store->bytes) > quota && kshape_settle_killable(store))
		return -EINTR;
	if (atomic64_read(&store->bytes) > quota)
		return -EBUSY;

	spin_lock(&store->root_lock);
	if (settings->which & KSHAPE_SET_MAX_BYTES)
		WRITE_ONCE(store->max_bytes, quota);
	if (settings->which & KSHAPE_SET_UID)
		store->uid = uid;
	if (settings->which & KSHAPE_SET_GID)
		store->gid = gid;
	if (settings->which & KSHAPE_SET_MODE)
		store->mode = settings->mode;
	spin_unlock(&store->root_lock);
	return 0;
}
EXPORT_SYMBOL_GPL(kshape_store_configure);
