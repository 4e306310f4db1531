/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Following an operation's keys from its handle. */
#ifndef KSHAPE_DEV_PATH_H
#define KSHAPE_DEV_PATH_H

#include <kshape/site.h>

#include "api/wire.h"
#include "array/array.h"
#include "dev/client.h"
#include "object/object.h"

struct kshape_path {
	const u8 *at;			/* the keys to come, in wire format */
	const u8 *end;
	struct kshape_value last;	/* one more after those, unless it is absent */
	struct kshape_value here;	/* lent */
	u32 followed;
	u64 work;
	struct kshape_site **sites;	/* if it is prepared, one or NULL for each key */
};

/* Return: The inline cache for the next key, or NULL. */
static __always_inline struct kshape_site *kshape_path_site(const struct kshape_path *path)
{
	return unlikely(path->sites) && path->here.type == KSHAPE_OBJECT ?
	       path->sites[path->followed] : NULL;
}

static __always_inline bool kshape_path_has_key(const struct kshape_path *path)
{
	return path->at != path->end || !kshape_is_absent(path->last);
}

/* Take the next key, for the container that the path has reached. */
static __always_inline int kshape_path_key(struct kshape_path *path, struct kshape_value *key)
{
	if (path->at == path->end) {
		*key = path->last;
		path->last = kshape_absent();
	} else {
		path->at = kshape_wire_decode(path->at, path->end, key);
		if (!path->at)
			return -EBADMSG;
		if (key->len > KSHAPE_KEY_MAX)
			return -ENAMETOOLONG;
		if (path->here.type == KSHAPE_ARRAY && key->type == KSHAPE_INT &&
		    key->integer < 0) {
			key->integer += kshape_size(path->here.container);
			if (key->integer < 0)
				return -ENOENT;
		}
	}
	if (unlikely(path->followed == KSHAPE_DEPTH_MAX))
		return -ELOOP;
	return likely(kshape_is_container_type(path->here.type)) ? 0 : -ENOTDIR;
}

static inline int kshape_path_miss(u32 type, struct kshape_value key)
{
	if (type == KSHAPE_OBJECT && key.type != KSHAPE_STRING)
		return -EDOM;
	if (type == KSHAPE_ARRAY && !kshape_is_index(key))
		return -EDOM;
	return -ENOENT;
}

/*
 * Under rcu_read_lock(), follow every key; or, given @final, all but the last, which
 * goes there.  After an error, the path still says how far it got.
 */
static __always_inline int kshape_path_follow(struct kshape_path *path, struct kshape_value *final)
{
	while (kshape_path_has_key(path)) {
		struct kshape_value key, next;
		int err = kshape_path_key(path, &key);

		if (err)
			return err;
		if (final && !kshape_path_has_key(path)) {
			*final = key;
			break;
		}
		err = kshape_check_name(path->here.container, key, &path->work);
		if (err)
			return err;
		if (kshape_path_site(path))
			next = kshape_site_get(kshape_path_site(path), path->here.container);
		else
			next = kshape_get(path->here.container, key);
		if (kshape_is_absent(next))
			return kshape_path_miss(path->here.type, key);
		path->here = next;
		path->followed++;
	}
	return 0;
}

#endif
