// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/random.h>

#include "table/key.h"

void kshape_hasher_init(struct kshape_hasher *hasher, bool siphash)
{
	hasher->secret.key[0] = get_random_u64();
	hasher->secret.key[1] = get_random_u64();
	hasher->siphash = siphash;
}

static struct kshape_probe probe_word(const struct kshape_hasher *hasher, u64 payload, u32 class)
{
	if (likely(!hasher->siphash))
		return kshape_probe_word(hasher, payload, class <= KSHAPE_INLINE_MAX ? class : 0,
					 class);
	return (struct kshape_probe){
		.payload = payload,
		.meta = kshape_meta(siphash_2u64(payload, class, &hasher->secret), class),
		.len = 0,
	};
}

static struct kshape_probe probe_string(const struct kshape_hasher *hasher,
					struct kshape_value key)
{
	const siphash_key_t *secret = &hasher->secret;

	if (key.len <= KSHAPE_INLINE_MAX)
		return probe_word(hasher, key.bits, key.len);
	if (key.len > KSHAPE_KEY_MAX)
		return (struct kshape_probe){ .meta = KSHAPE_CLASS_INVALID };
	if (likely(!hasher->siphash))
		return kshape_probe_bytes(hasher, key.bytes, key.len);
	return (struct kshape_probe){
		.payload = key.bits,
		.meta = kshape_meta(siphash(key.bytes, key.len, secret), KSHAPE_CLASS_LONG_STRING),
		.len = key.len,
	};
}

struct kshape_probe kshape_probe_any(const struct kshape_hasher *hasher, struct kshape_value key)
{
	struct kshape_probe probe = { .meta = KSHAPE_CLASS_INVALID };

	key = kshape_unsign_zero(key);
	if (key.type == KSHAPE_STRING)
		return probe_string(hasher, key);
	if (kshape_is_number(key))
		return probe_word(hasher, key.bits, KSHAPE_NUMBER_CLASS(key.type));
	if (key.type >= KSHAPE_UNDEFINED && key.type <= KSHAPE_BOOLEAN)
		return probe_word(hasher, kshape_oddball_word(key), KSHAPE_CLASS_ODDBALL);
	if (kshape_to_container(key)) {
		/* Buckets can be inspected, so they must not depend on an address. */
		probe = probe_word(hasher, kshape_id(key.container), KSHAPE_CLASS_CONTAINER);
		probe.payload = key.bits;
	}
	return probe;
}

/* The rest of kshape_key_value(). */
struct kshape_value __kshape_key_value(u64 payload, u32 meta)
{
	u32 class = kshape_class_of(meta);

	if (class <= KSHAPE_INLINE_MAX)
		return __kshape_sized(KSHAPE_STRING, payload, class);
	return kshape_unpack(payload);
}
EXPORT_SYMBOL_GPL(__kshape_key_value);

/* Make the cell that an entry needs for @key, or say why it can be no key. */
int kshape_key_own(struct kshape_store *store, struct kshape_value key, u64 *cell,
		   enum kshape_budget budget)
{
	int err;

	if (key.len > KSHAPE_KEY_MAX)
		return -ENAMETOOLONG;
	err = kshape_pack_cell(store, key, cell, budget);
	if (err || key.type == KSHAPE_STRING)
		return err;
	err = kshape_container_list(store, key.container);
	if (err) {
		kshape_drop(store, *cell);
		*cell = KSHAPE_HOLE;
	}
	return err;
}
