/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The commonest operations are a get, set or add of one key by handle, with nothing outside
 * the datums.  They finish within one read section, so they copy little and take no reference.
 */
#ifndef KSHAPE_DEV_DIRECT_H
#define KSHAPE_DEV_DIRECT_H

#include "dev/op.h"
#include "table/write.h"

struct kshape_direct {
	u16 code;
	u16 flags;
	u32 handle;
	u32 path_size;
	struct kshape_value key;
	struct kshape_value value;
};

static __always_inline bool kshape_direct_fetch(struct kshape_direct *op,
						const struct kshape_op __user *from)
{
	if (!user_read_access_begin(from, sizeof(*from)))
		return false;
	unsafe_get_user(op->code, &from->code, fault);
	unsafe_get_user(op->flags, &from->flags, fault);
	unsafe_get_user(op->handle, &from->handle, fault);
	unsafe_get_user(op->path_size, &from->path_size, fault);
	unsafe_get_user(op->key.bits, &from->key.bits, fault);
	unsafe_get_user(op->key.both, (const u64 __user *)&from->key.type, fault);
	if (op->code != KSHAPE_OP_GET) {
		unsafe_get_user(op->value.bits, &from->value.bits, fault);
		unsafe_get_user(op->value.both, (const u64 __user *)&from->value.type, fault);
	}
	user_read_access_end();
	return (op->code <= KSHAPE_OP_SET || op->code == KSHAPE_OP_ADD) && !op->flags &&
	       !op->path_size && !kshape_needs_cell(op->key) && !kshape_import_plain(&op->key);
fault:
	user_read_access_end();
	return false;
}

/* Return: As an operation does, or -EAGAIN if nothing was done and it must be run in full. */
static __always_inline int kshape_run_directly(struct kshape_client *client,
					       struct kshape_op __user *from)
{
	struct kshape_value holder;
	struct kshape_direct op;
	bool done = false;
	u64 word;

	BUILD_BUG_ON(KSHAPE_OP_GET != 0 || KSHAPE_OP_SET != 1);
	if (!kshape_direct_fetch(&op, from))
		return -EAGAIN;
	/* An add must fail now, and not after work that could not be reported. */
	if (op.code == KSHAPE_OP_ADD && kshape_put_datum(&from->result, kshape_absent()))
		return -EAGAIN;
	rcu_read_lock();
	if (kshape_handle_value(client, op.handle, &holder) || holder.type != KSHAPE_MAP) {
		rcu_read_unlock();
		return -EAGAIN;
	}
	if (op.code == KSHAPE_OP_GET) {
		op.value = kshape_map_get(holder.container, op.key);
		rcu_read_unlock();
		if (kshape_needs_cell(op.value))
			return -EAGAIN;
		if (likely(!kshape_is_absent(op.value)))
			return kshape_put_datum(&from->result, op.value);
		/* With no key, the target is the Map itself. */
		if (kshape_is_absent(op.key))
			return -EAGAIN;
		op.value.bits = KSHAPE_MAP;
		return kshape_put_datum(&from->result, op.value) ?: 1;
	}
	if (op.code == KSHAPE_OP_ADD) {
		done = client->writable && op.value.both == kshape_int(0).both &&
		       kshape_map_try_add(kshape_as_map(holder.container), op.key, op.value.integer,
					  false, &op.value);
		rcu_read_unlock();
		return done ? kshape_put_datum(&from->result, op.value) : -EAGAIN;
	}
	if (client->writable && !kshape_needs_cell(op.value) && !kshape_import_plain(&op.value)) {
		word = kshape_pack_immediate(op.value);
		done = word != KSHAPE_HOLE &&
		       kshape_map_try_store(kshape_as_map(holder.container), op.key, &word);
	}
	rcu_read_unlock();
	if (!done)
		return -EAGAIN;
	kshape_retire(client->store, word);
	return 0;
}

#endif
