// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Prepared paths: checked and copied once, with an inline cache for each name. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "dev/op.h"

static void free_prepared(struct rcu_head *rcu)
{
	kvfree(container_of(rcu, struct kshape_prepared, rcu));
}

void kshape_prepared_put(void *path)
{
	struct kshape_prepared *prepared = path;
	u32 step;

	if (!refcount_dec_and_test(&prepared->refs))
		return;
	for (step = 0; step < prepared->steps; step++)
		kshape_site_destroy(prepared->sites[step]);
	/* kvfree_rcu() would leave it charged to the caller's cgroup for seconds. */
	call_rcu(&prepared->rcu, free_prepared);
}

/* Return: The path with this number, held, or NULL. */
struct kshape_prepared *kshape_prepared_hold(struct kshape_client *client, u64 number)
{
	struct kshape_prepared *prepared;

	rcu_read_lock();
	prepared = xa_load(&client->prepared.items, number);
	if (prepared && !refcount_inc_not_zero(&prepared->refs))
		prepared = NULL;
	rcu_read_unlock();
	return prepared;
}

static int count_steps(const struct kshape_path *path)
{
	struct kshape_value key;
	const u8 *at = path->at;
	int steps;

	for (steps = 0; at != path->end; steps++) {
		at = kshape_wire_decode(at, path->end, &key);
		if (!at)
			return -EBADMSG;
	}
	return steps > KSHAPE_DEPTH_MAX ? -ELOOP : steps;
}

static int make_sites(struct kshape_store *store, struct kshape_prepared *prepared)
{
	const u8 *at = prepared->at;
	struct kshape_value key;
	u32 step;

	for (step = 0; step < prepared->steps; step++) {
		struct kshape_site *site;

		at = kshape_wire_decode(at, prepared->end, &key);
		site = key.type == KSHAPE_STRING ? kshape_site_create(store, key) : NULL;
		if (IS_ERR(site))
			return PTR_ERR(site);
		prepared->sites[step] = site;
	}
	return 0;
}

int kshape_op_prepare(struct kshape_request *request)
{
	size_t size = request->path.end - request->path.at;
	struct kshape_client *client = request->client;
	int steps = count_steps(&request->path), err;
	struct kshape_prepared *prepared;

	if (steps < 0)
		return steps;
	if (!steps || request->op->handle || request->op->key.type)
		return -EINVAL;
	/* One more site, always NULL, serves an operation's own key. */
	prepared = kvzalloc(struct_size(prepared, sites, steps + 1) + size, KSHAPE_GFP);
	if (!prepared)
		return -ENOMEM;
	refcount_set(&prepared->refs, 1);
	prepared->steps = steps;
	prepared->at = memcpy(&prepared->sites[steps + 1], request->path.at, size);
	prepared->end = prepared->at + size;
	err = make_sites(client->store, prepared);
	if (err)
		kshape_prepared_put(prepared);
	return err ?: kshape_numbered_reply(&client->prepared, request, prepared);
}
