/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* How containers are laid out: the facts behind debugfs and "kshapectl inspect". */
#ifndef _KSHAPE_INSPECT_H
#define _KSHAPE_INSPECT_H

#include <kshape/kshape.h>

enum kshape_rehash_cause {
	KSHAPE_REHASH_GROW,
	KSHAPE_REHASH_COMPACT,
	KSHAPE_REHASH_SHRINK,
	KSHAPE_REHASH_CLEAR,
	KSHAPE_REHASH_GUARD,
	KSHAPE_REHASH_CAUSES
};

#define KSHAPE_CHAIN_CLASSES 8

/**
 * struct kshape_table_info - the table of a Map, a Set or a dictionary object
 * @small: whether its links are bytes
 * @siphash: whether a long chain has moved it to SipHash
 * @capacity: room for entries, holes included
 * @live: entries
 * @holes: deleted entries that still take room
 * @buckets: chains, empty ones included
 * @longest: entries in the longest chain
 * @chains: how many chains have each length; the last also counts longer ones
 * @rehashes: how often it was rebuilt, by cause
 */
struct kshape_table_info {
	bool small;
	bool siphash;
	u32 capacity;
	u32 live;
	u32 holes;
	u32 buckets;
	u32 longest;
	u32 chains[KSHAPE_CHAIN_CLASSES];
	u32 rehashes[KSHAPE_REHASH_CAUSES];
};

/**
 * struct kshape_link - one entry of a bucket's chain
 * @key: its key
 * @index: its place among the table's entries
 */
struct kshape_link {
	struct kshape_value key;
	u32 index;
};

#define KSHAPE_KINDS (KSHAPE_BIGUINT64 + 1)

/**
 * struct kshape_array_info - an array's storage
 * @kind: its elements kind
 * @length: its length
 * @capacity: room for elements
 * @holes: indices below @length that have no element
 * @integrity: its level of integrity
 * @previous_kind: the kind before its last transition
 * @cause: of that transition, a static string; %NULL if there has been none
 */
struct kshape_array_info {
	u32 kind;
	u32 length;
	u32 capacity;
	u32 holes;
	u32 integrity;
	u32 previous_kind;
	const char *cause;
};

/* What a field has held, in any object of its shape.  It only widens. */
enum kshape_representation {
	KSHAPE_REPRESENT_NONE,
	KSHAPE_REPRESENT_SMI,		/* integers of 32 bits */
	KSHAPE_REPRESENT_DOUBLE,	/* numbers that a double holds exactly */
	KSHAPE_REPRESENT_TAGGED,
};

/**
 * struct kshape_object_info - an object's storage
 * @shape: the id of its shape, or 0 for a dictionary
 * @properties: how many it has
 * @slots: room for values; 0 for a dictionary
 * @in_object: whether the values lie in the object itself
 */
struct kshape_object_info {
	u64 shape;
	u32 properties;
	u32 slots;
	bool in_object;
};

int kshape_table_info(struct kshape_container *container, struct kshape_table_info *info);
int kshape_table_chain(struct kshape_container *container, u32 bucket,
		       struct kshape_link *links, unsigned int max);
int kshape_array_info(struct kshape_container *container, struct kshape_array_info *info);
int kshape_object_info(struct kshape_container *container, struct kshape_object_info *info);
int kshape_object_representation(struct kshape_container *container, struct kshape_value name);
const char *kshape_kind_name(u32 kind);

#endif /* _KSHAPE_INSPECT_H */
