/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The ABI of /dev/kshape.  docs/abi.md is its manual.
 *
 * Structures may grow at the end.  The kernel takes the size from the command
 * number, and refuses unknown flags and nonzero bytes that it does not know.
 */
#ifndef _UAPI_LINUX_KSHAPE_H
#define _UAPI_LINUX_KSHAPE_H

#include <linux/ioctl.h>
#include <linux/types.h>

/* Limits, each with the error for passing it. */
#define KSHAPE_NAME_MAX		63		/* bytes in a store's name: EINVAL */
#define KSHAPE_DEPTH_MAX	1000		/* levels of nesting, or of prototypes: ELOOP */
#define KSHAPE_KEY_MAX		(1U << 20)	/* bytes in a key: ENAMETOOLONG */
#define KSHAPE_PATH_MAX		(1U << 21)	/* bytes in an encoded path: ENAMETOOLONG */
#define KSHAPE_STRING_MAX	(1U << 26)	/* bytes in a string: EMSGSIZE */
#define KSHAPE_ENTRIES_MAX	(1U << 24)	/* entries of a Map, Set or object: EOVERFLOW */
#define KSHAPE_LENGTH_MAX	0xffffffffU	/* length of an array: EOVERFLOW */
#define KSHAPE_ELEMENTS_MAX	(1U << 27)	/* the same, if it is loaded or typed */
#define KSHAPE_VALUES_MAX	(1U << 20)	/* values given to one operation: E2BIG */
#define KSHAPE_HANDLES_MAX	(1U << 20)	/* handles of one descriptor: EMFILE */
#define KSHAPE_DRAINS_MAX	60		/* undelivered drains of a container: EBUSY */
#define KSHAPE_TTL_MAX		(1ULL << 62)	/* nanoseconds that an entry lasts: EINVAL */
/* Steps for a row or a lookup: about one for a byte searched, 16 for an element or prototype. */
#define KSHAPE_WORK_MAX		(1U << 26)

/* Types of value.  KSHAPE_ABSENT says that there is none, and cannot be stored. */
#define KSHAPE_ABSENT		0
#define KSHAPE_UNDEFINED	1
#define KSHAPE_NULL		2
#define KSHAPE_BOOLEAN		3
#define KSHAPE_INT		4	/* -2^63 to 2^63-1 */
#define KSHAPE_UINT		5	/* in results, only 2^63 to 2^64-1 */
#define KSHAPE_DOUBLE		6	/* in results, only what neither of those can hold */
#define KSHAPE_STRING		7
#define KSHAPE_MAP		8
#define KSHAPE_SET		9
#define KSHAPE_ARRAY		10
#define KSHAPE_OBJECT		11
#define KSHAPE_WEAKMAP		12	/* its keys are containers; it reads and dumps as empty */
#define KSHAPE_WEAKSET		13
#define KSHAPE_DOCUMENT		255	/* only as the value of an operation */

/* Elements kinds: how an array is stored.  A holey kind is its packed one plus 1. */
#define KSHAPE_PACKED_SMI		0
#define KSHAPE_HOLEY_SMI		1
#define KSHAPE_PACKED_DOUBLE		2
#define KSHAPE_HOLEY_DOUBLE		3
#define KSHAPE_PACKED_ELEMENTS		4
#define KSHAPE_HOLEY_ELEMENTS		5
#define KSHAPE_PACKED_NONEXTENSIBLE	6
#define KSHAPE_HOLEY_NONEXTENSIBLE	7
#define KSHAPE_PACKED_SEALED		8
#define KSHAPE_HOLEY_SEALED		9
#define KSHAPE_PACKED_FROZEN		10
#define KSHAPE_HOLEY_FROZEN		11
#define KSHAPE_DICTIONARY		12
/* A typed array is an array of one of these kinds, which it keeps, as it does its length. */
#define KSHAPE_INT8			13
#define KSHAPE_UINT8			14
#define KSHAPE_UINT8_CLAMPED		15
#define KSHAPE_INT16			16
#define KSHAPE_UINT16			17
#define KSHAPE_INT32			18
#define KSHAPE_UINT32			19
#define KSHAPE_FLOAT32			20
#define KSHAPE_FLOAT64			21
#define KSHAPE_BIGINT64			22
#define KSHAPE_BIGUINT64		23

/* Levels of integrity, which only rise.  A write that one forbids gives EPERM. */
#define KSHAPE_EXTENSIBLE	0
#define KSHAPE_NONEXTENSIBLE	1	/* no key can be added */
#define KSHAPE_SEALED		2	/* nor removed */
#define KSHAPE_FROZEN		3	/* nor its value changed */

/* Attributes of an object's property.  An assignment makes one with none of them. */
#define KSHAPE_NONWRITABLE	(1U << 0)
#define KSHAPE_NONENUMERABLE	(1U << 1)	/* dumps and cursors pass over it */
#define KSHAPE_NONCONFIGURABLE	(1U << 2)

/* A string of up to this many bytes travels inside its datum. */
#define KSHAPE_INLINE_MAX	8

/**
 * struct kshape_datum - one value, to or from the kernel
 * @bits: 0 or 1 for a boolean; an integer; the bits of a double; the address of
 *	  a document or a long string; the handle of a container; else 0
 * @chars: the bytes of a string of up to %KSHAPE_INLINE_MAX, padded with zeros
 * @type: a type of value
 * @len: bytes of a string or document; in a result, the size of a container; else 0
 */
struct kshape_datum {
	union {
		__aligned_u64 bits;
		char chars[KSHAPE_INLINE_MAX];
	};
	__u32 type;
	__u32 len;
};

/*
 * The wire format.  An item is a tag byte and its little-endian operand.  A
 * document is one item; a path is any number of items that are not containers.
 * A container's items follow its tag, up to KSHAPE_WIRE_END: the elements of an
 * array, the members of a Set, or keys and values in turn.
 */
#define KSHAPE_WIRE_END		0
#define KSHAPE_WIRE_UNDEFINED	1
#define KSHAPE_WIRE_NULL	2
#define KSHAPE_WIRE_FALSE	3
#define KSHAPE_WIRE_TRUE	4
#define KSHAPE_WIRE_INT32	5	/* 4 bytes */
#define KSHAPE_WIRE_INT64	6	/* 8 bytes */
#define KSHAPE_WIRE_UINT64	7	/* 8 bytes */
#define KSHAPE_WIRE_DOUBLE	8	/* 8 bytes */
#define KSHAPE_WIRE_STRING8	9	/* 1 byte of length, then the bytes */
#define KSHAPE_WIRE_STRING32	10	/* 4 bytes of length, then the bytes */
#define KSHAPE_WIRE_MAP		11
#define KSHAPE_WIRE_SET		12
#define KSHAPE_WIRE_ARRAY	13
#define KSHAPE_WIRE_OBJECT	14	/* its keys are strings */
/* These are only in the image of a store, which docs/saving.md describes. */
#define KSHAPE_WIRE_NEW		15	/* then a type and two settings: a numbered container */
#define KSHAPE_WIRE_SHARED	16	/* then a string, which is numbered */
#define KSHAPE_WIRE_REF		17	/* then the number of either */
#define KSHAPE_WIRE_SKIP	18	/* then a count of holes */

/**
 * struct kshape_create - make a store, and attach the descriptor for writing
 * @name: letters, digits and "_.-", starting with a letter, padded with zeros;
 *	  empty for a store that ends with its last descriptor
 * @max_bytes: the quota, or 0 for a quarter of RAM
 * @root_type: the type of the empty container at the root, or 0 for an object
 * @mode: read and write permission bits, used with %KSHAPE_CREATE_MODE; else 0600
 * @flags: %KSHAPE_CREATE_MODE or 0
 * @max_entries: for a Map at the root, the size at which a new key evicts the oldest; or 0
 * @ttl_ns: likewise, how long an entry lasts once inserted or moved to the end; or 0
 */
struct kshape_create {
	char name[KSHAPE_NAME_MAX + 1];
	__aligned_u64 max_bytes;
	__u32 root_type;
	__u32 mode;
	__u32 flags;
	__u32 max_entries;
	__aligned_u64 ttl_ns;
};

#define KSHAPE_CREATE_MODE	(1U << 0)

/**
 * struct kshape_name - a store's name, to attach to, to destroy or to give
 * @name: padded with zeros
 * @flags: %KSHAPE_OPEN_WRITE or 0 to attach; else 0
 * @reserved: 0
 */
struct kshape_name {
	char name[KSHAPE_NAME_MAX + 1];
	__u32 flags;
	__u32 reserved;
};

#define KSHAPE_OPEN_WRITE	(1U << 0)

/**
 * struct kshape_join - attach to the store of another descriptor, with no more rights
 * @fd: the other descriptor
 * @flags: %KSHAPE_OPEN_WRITE or 0
 */
struct kshape_join {
	__s32 fd;
	__u32 flags;
};

/**
 * struct kshape_settings - change a store's settings, all or none
 * @name: padded with zeros; empty for the attached store
 * @max_bytes: the quota, which must cover what is in use
 * @uid: the owner
 * @gid: the group
 * @mode: read and write permission bits
 * @which: a KSHAPE_SET_ flag for each field to use; the rest are 0
 */
struct kshape_settings {
	char name[KSHAPE_NAME_MAX + 1];
	__aligned_u64 max_bytes;
	__u32 uid;
	__u32 gid;
	__u32 mode;
	__u32 which;
};

#define KSHAPE_SET_MAX_BYTES	(1U << 0)
#define KSHAPE_SET_UID		(1U << 1)
#define KSHAPE_SET_GID		(1U << 2)
#define KSHAPE_SET_MODE		(1U << 3)

/**
 * struct kshape_stat - a store's settings and use
 * @id: never 0; given to %KSHAPE_IOC_LIST, the id to continue after
 * @flags: 0
 * @name: empty if the store has none
 * @uid: the owner
 * @gid: the group
 * @mode: permission bits
 * @root_type: the type of the root value
 * @max_bytes: the quota
 * @bytes: memory in use, which includes what waits for readers to finish
 * @maps: Maps, weak ones included
 * @sets: Sets, likewise
 * @arrays: arrays
 * @objects: objects
 * @shapes: shapes, the empty one included
 * @refused: writes that could not wait, and failed
 * @evictions: entries that gave way at a Map's limit
 * @expirations: entries that were removed at the end of their time
 * @undelivered: drains that are under way, or kept
 * @ttl_ns: as in &struct kshape_create, of the Map that is now at the root
 * @max_entries: likewise
 * @protectors: modules that keep the store from being destroyed
 */
struct kshape_stat {
	__u32 id;
	__u32 flags;
	char name[KSHAPE_NAME_MAX + 1];
	__u32 uid;
	__u32 gid;
	__u32 mode;
	__u32 root_type;
	__aligned_u64 max_bytes;
	__aligned_u64 bytes;
	__aligned_u64 maps;
	__aligned_u64 sets;
	__aligned_u64 arrays;
	__aligned_u64 objects;
	__aligned_u64 shapes;
	__aligned_u64 refused;
	__aligned_u64 evictions;
	__aligned_u64 expirations;
	__aligned_u64 undelivered;
	__aligned_u64 ttl_ns;
	__u32 max_entries;
	__u32 protectors;
};

/* Operations.  The target is what @handle, @path and @key lead to. */
#define KSHAPE_OP_GET		0	/* @result is the target */
#define KSHAPE_OP_SET		1	/* the target, new or not, becomes @value */
#define KSHAPE_OP_DELETE	2	/* remove the target from its container */
#define KSHAPE_OP_PUSH		3	/* append @value to the target array or Set */
#define KSHAPE_OP_CLEAR		4	/* empty the target Map, Set or array */
#define KSHAPE_OP_NEW		5	/* @result is an empty @value.type, or that document */
#define KSHAPE_OP_CLOSE		6	/* give up @handle, or a prepared @path */
#define KSHAPE_OP_DUMP		7	/* @result is a descriptor that reads the target */
#define KSHAPE_OP_INSPECT	8	/* the same, for a description of the target */
#define KSHAPE_OP_RESTRICT	9	/* raise its integrity to @value; @result is the level */
#define KSHAPE_OP_DEFINE	10	/* the target gets @value, unless absent, and attributes */
#define KSHAPE_OP_ATTRIBUTES	11	/* @result is those of the target, an own property */
#define KSHAPE_OP_KEYS		12	/* @result is an array of an object's enumerable names */
#define KSHAPE_OP_PROTOTYPE	13	/* @result is an object's prototype, or null */
#define KSHAPE_OP_SET_PROTOTYPE	14	/* it becomes @value, an object or null */
#define KSHAPE_OP_PREPARE	15	/* @result is a number for @path, with inline caches */

/*
 * Operations on an array, with the fields of &struct kshape_array_op that each uses.
 * A container in @result always has a handle.
 */
#define KSHAPE_OP_NEW_ARRAY	16	/* kind, end: @result has that length; 0 for new Array(n) */
#define KSHAPE_OP_ARRAY_FROM	17	/* @result is Array.from(target) */
#define KSHAPE_OP_KIND		18	/* @result is the elements kind */
#define KSHAPE_OP_SET_LENGTH	19	/* end */
#define KSHAPE_OP_POP		20	/* @result is what was last */
#define KSHAPE_OP_SHIFT		21	/* @result is what was first */
#define KSHAPE_OP_SPLICE	22	/* start, end (a count), values; see KSHAPE_F_HANDLES */
#define KSHAPE_OP_SLICE		23	/* start, end: @result is a copy */
#define KSHAPE_OP_CONCAT	24	/* @result is the target, then the array @value */
#define KSHAPE_OP_FILL		25	/* start, end: all become @value */
#define KSHAPE_OP_INDEX_OF	26	/* start: @result is the index of @value, or -1 */
#define KSHAPE_OP_INCLUDES	27	/* start: @result is a boolean */
#define KSHAPE_OP_GET_RANGE	28	/* start, values: @result is how many were read */
#define KSHAPE_OP_SET_RANGE	29	/* start, values: all are stored, or none */
#define KSHAPE_OP_MMAP		30	/* @result is a descriptor that maps a typed array */

/*
 * Atomic operations.  A container in @result or @value always has a handle.  The first
 * three also work on the root, and see only an object's own properties.
 */
#define KSHAPE_OP_ADD		48	/* add the integer @value; @result is the sum */
#define KSHAPE_OP_SET_IF	49	/* set to @value if it equals @result; else ECANCELED */
#define KSHAPE_OP_EXCHANGE	50	/* set to @value; @result is what it was */
#define KSHAPE_OP_TAKE_OLDEST	51	/* @value gets its key, @result its value; or ENODATA */
#define KSHAPE_OP_MOVE_TO_END	52	/* the target becomes the newest of its Map or Set */
#define KSHAPE_OP_DRAIN		53	/* @result has all it held; @value: true if from before */
#define KSHAPE_OP_DELIVERED	54	/* close a drain's @handle; any other close keeps it */

/* These use &struct kshape_array_op too. */
#define KSHAPE_OP_NEW_CACHE	55	/* start (ttl_ns), end (max_entries): @result is a Map */
#define KSHAPE_OP_SAVE		56	/* @result is a descriptor that reads the store's image */
#define KSHAPE_OP_RESTORE	57	/* values (an image), end (its size), start (its age, ns) */

/*
 * Open a handle for each container that is got or read; without it their @bits are 0.
 * With it, the result of a splice is an array of what was removed; its @len is 0.
 */
#define KSHAPE_F_HANDLES	(1U << 0)
/* @path is a number from KSHAPE_OP_PREPARE, and @path_size is 0. */
#define KSHAPE_F_PREPARED	(1U << 1)
/* A description also says where the holes are, how a kind changed, or what shapes there are. */
#define KSHAPE_F_DETAIL		(1U << 2)
/* The attributes for KSHAPE_OP_DEFINE. */
#define KSHAPE_F_ATTRIBUTES(attributes) ((attributes) << 8)

/**
 * struct kshape_op - one operation
 * @code: a KSHAPE_OP_ value
 * @flags: those of the KSHAPE_F_ flags that the operation takes
 * @handle: where the path starts; 0 is the root
 * @path: address of the keys to follow, in wire format; on an array, a negative
 *	  index counts from the end
 * @path_size: bytes at @path
 * @buffer_size: bytes at @buffer
 * @buffer: address for a long string in @result; if it is too small the error is
 *	    ENOBUFS, and @result has the length
 * @key: one more key to follow, unless its type is %KSHAPE_ABSENT
 * @value: what to store
 * @result: written by operations that have one.  After ENOENT, ENOTDIR, EDOM or
 *	    EOPNOTSUPP its type is %KSHAPE_ABSENT, @len counts the keys that were
 *	    followed, and @bits is the type of the value that they led to
 */
struct kshape_op {
	__u16 code;
	__u16 flags;
	__u32 handle;
	__aligned_u64 path;
	__u32 path_size;
	__u32 buffer_size;
	__aligned_u64 buffer;
	struct kshape_datum key;
	struct kshape_datum value;
	struct kshape_datum result;
};

/**
 * struct kshape_array_op - an operation with the fields that those on arrays need
 * @op: the operation.  It may also come alone, which leaves the rest 0
 * @start: the first index.  Except in a range, a negative one counts from the end
 * @end: the index after the last, likewise; or a length, or a count
 * @values: address of an array of &struct kshape_datum
 * @count: how many there are
 * @kind: an elements kind
 */
struct kshape_array_op {
	struct kshape_op op;
	__s64 start;
	__s64 end;
	__aligned_u64 values;
	__u32 count;
	__u32 kind;
};

/**
 * struct kshape_batch - operations to run in order, up to the first that fails
 * @ops: address of an array of &struct kshape_op or of &struct kshape_array_op.  A
 *	 %KSHAPE_OP_GET that finds nothing does not fail here: its result is %KSHAPE_ABSENT
 * @op_size: bytes in each
 * @count: how many there are
 * @done: set to how many succeeded
 * @flags: 0
 */
struct kshape_batch {
	__aligned_u64 ops;
	__u32 op_size;
	__u32 count;
	__u32 done;
	__u32 flags;
};

/**
 * struct kshape_pair - a key and its value
 * @key: in an array, the index
 * @value: in a Set, true; to add, the amount, which the sum replaces
 */
struct kshape_pair {
	struct kshape_datum key;
	struct kshape_datum value;
};

/**
 * struct kshape_cursor - a place in a container's order; all zeros is the start
 * @next: private
 * @end: private
 * @hint: private
 * @flags: %KSHAPE_CURSOR_FOLLOW and %KSHAPE_CURSOR_ALL are set at the start; the rest are results
 *
 * A cursor is plain data.  It holds nothing, and needs no release.
 */
struct kshape_cursor {
	__aligned_u64 next;
	__aligned_u64 end;
	__u32 hint;
	__u32 flags;
};

#define KSHAPE_CURSOR_FOLLOW	(1U << 0)	/* also visit entries added on the way */
#define KSHAPE_CURSOR_STARTED	(1U << 1)
#define KSHAPE_CURSOR_DONE	(1U << 2)
#define KSHAPE_CURSOR_ALL	(1U << 3)	/* also visit properties that are not enumerable */

/**
 * struct kshape_many - get, set, add to or read many pairs of one container
 * @handle: the container; 0 is the root
 * @flags: %KSHAPE_F_HANDLES when getting or reading, or 0
 * @pairs: address of an array of &struct kshape_pair
 * @count: how many there are
 * @done: set to how many were done, also after an error
 * @buffer: address for the long strings in the results
 * @buffer_size: bytes at @buffer.  A pair that does not fit ends the call early;
 *		 for the first pair the error is ENOBUFS, and this is set to its need
 * @cursor: for %KSHAPE_IOC_READ, where to go on; else zeros
 */
struct kshape_many {
	__u32 handle;
	__u32 flags;
	__aligned_u64 pairs;
	__u32 count;
	__u32 done;
	__aligned_u64 buffer;
	__aligned_u64 buffer_size;
	struct kshape_cursor cursor;
};

#define KSHAPE_IOC_MAGIC	0xE7

/*
 * These need no store.  A descriptor attaches to one store, once, and from then on
 * reaches no other.
 */
#define KSHAPE_IOC_CREATE	_IOW(KSHAPE_IOC_MAGIC, 0, struct kshape_create)
#define KSHAPE_IOC_OPEN		_IOW(KSHAPE_IOC_MAGIC, 1, struct kshape_name)
#define KSHAPE_IOC_DESTROY	_IOW(KSHAPE_IOC_MAGIC, 2, struct kshape_name)
#define KSHAPE_IOC_LIST		_IOWR(KSHAPE_IOC_MAGIC, 3, struct kshape_stat)
#define KSHAPE_IOC_JOIN		_IOW(KSHAPE_IOC_MAGIC, 10, struct kshape_join)
#define KSHAPE_IOC_CONFIGURE	_IOW(KSHAPE_IOC_MAGIC, 11, struct kshape_settings)

/*
 * These work on the attached store.  So do poll(), which reports that it may have changed
 * since the descriptor's last read(), and read(), which gives a __u64 and never blocks.
 */
#define KSHAPE_IOC_STAT		_IOWR(KSHAPE_IOC_MAGIC, 4, struct kshape_stat)
#define KSHAPE_IOC_OP		_IOWR(KSHAPE_IOC_MAGIC, 5, struct kshape_op)
#define KSHAPE_IOC_ARRAY_OP	_IOWR(KSHAPE_IOC_MAGIC, 5, struct kshape_array_op)
#define KSHAPE_IOC_BATCH	_IOWR(KSHAPE_IOC_MAGIC, 6, struct kshape_batch)
#define KSHAPE_IOC_GET_MANY	_IOWR(KSHAPE_IOC_MAGIC, 7, struct kshape_many)
#define KSHAPE_IOC_SET_MANY	_IOWR(KSHAPE_IOC_MAGIC, 8, struct kshape_many)
#define KSHAPE_IOC_READ		_IOWR(KSHAPE_IOC_MAGIC, 9, struct kshape_many)
#define KSHAPE_IOC_NAME		_IOW(KSHAPE_IOC_MAGIC, 12, struct kshape_name)
#define KSHAPE_IOC_ADD_MANY	_IOWR(KSHAPE_IOC_MAGIC, 13, struct kshape_many)

#endif /* _UAPI_LINUX_KSHAPE_H */
