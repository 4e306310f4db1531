// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What errors and types are called. */
#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include "buffer.h"
#include "libkshape.h"

/* The messages spell out these limits. */
static_assert(KSHAPE_NAME_MAX == 63 && KSHAPE_DEPTH_MAX == 1000, "update the messages");
static_assert(KSHAPE_KEY_MAX == 1048576 && KSHAPE_PATH_MAX == 2097152 &&
	      KSHAPE_STRING_MAX == 67108864, "update the messages");
static_assert(KSHAPE_ENTRIES_MAX == 16777216 && KSHAPE_LENGTH_MAX == 4294967295 &&
	      KSHAPE_ELEMENTS_MAX == 134217728, "update the messages");
static_assert(KSHAPE_VALUES_MAX == 1048576, "update the messages");
static_assert(KSHAPE_HANDLES_MAX == 1048576 && KSHAPE_DRAINS_MAX == 60, "update the messages");

static const char *const messages[] = {
	[ENODEV] =
		"the kshape module is not loaded: run 'modprobe kshape' or 'insmod kshape.ko' as root",
	[ECONNREFUSED] =
		"no permission to use /dev/kshape: run as root, or have root grant the device to a group of yours",
	[EACCES] =
		"the store's mode denies this: run as its owner, or have its owner configure a wider mode",
	[EPERM] =
		"the value is frozen, sealed or not extensible; or the store is not yours to destroy or configure",
	[EROFS] =
		"the store is open for reading only",
	[EEXIST] =
		"a store of that name exists: destroy it, or pick another name",
	[ESTALE] =
		"the store was destroyed",
	[ENOTCONN] =
		"the descriptor has no store: create or open one first",
	[EISCONN] =
		"the descriptor already has a store, and reaches no other",
	[EINVAL] =
		"invalid name, mode, flag or value; a store's name is 1 to 63 letters, digits and \"_.-\", starting with a letter",
	[E2BIG] =
		"more than 1048576 values in one operation, or an option newer than this library or module",
	[ENOTTY] =
		"the loaded module does not know this call: update it",
	[ENOENT] =
		"no such key or store",
	[ENOTDIR] =
		"the value is not a container, so it has no keys",
	[EDOM] =
		"the key does not suit its container: an array takes an index in range, an object a string, and a Set's value is true",
	[EOPNOTSUPP] =
		"the operation does not apply to this type of value",
	[EBADF] =
		"no such handle",
	[EBADMSG] =
		"the document, path or saved image is not in wire format",
	[ENOBUFS] =
		"the buffer is too small for the string",
	[ERANGE] =
		"out of range: a sum outside -2^63 to 2^64-1, an index past the end of a typed array, or NaN or Infinity for JSON",
	[EDQUOT] =
		"the store's quota is used up: delete data, or configure a larger one",
	[ELOOP] =
		"nested deeper than the limit of 1000 levels",
	[EMLINK] =
		"a cycle: this value is inside itself; delete the link, or read the parts around it",
	[ENAMETOOLONG] =
		"a key is longer than the limit of 1 MiB, or a path than that of 2 MiB",
	[EMSGSIZE] =
		"a string is longer than the limit of 64 MiB",
	[EFBIG] =
		"a document is larger than the limit of 4 GiB: load it in parts",
	[EOVERFLOW] =
		"past the limit of 16777216 entries in a Map, Set or object, or of 4294967295 elements in an array (134217728 if it is loaded or typed)",
	[EMFILE] =
		"past the limit of 1048576 handles, or the process's limit on open files: close some",
	[EBADE] =
		"only an integer can be added, and only to an integer",
	[ECANCELED] =
		"the value is not the one expected, so nothing was changed",
	[ENODATA] =
		"the container is empty, or the document ends too soon",
	[EBUSY] =
		"a module protects the store, its data needs more than that quota, or 60 drains of the container are undelivered",
	[EUSERS] =
		"your stores together are at the limit for one user: delete data, or have root raise /sys/module/kshape/parameters/user_max_bytes",
	[EISNAM] =
		"the store already has a name",
	[ETIMEDOUT] =
		"the store did not change in time",
	[EMEDIUMTYPE] =
		"not a kshape save file",
	[EPROTONOSUPPORT] =
		"the save file has a newer format than this version of kshape reads: update kshape",
	[ENOMSG] =
		"the save file is cut short, or its end is damaged",
	[EILSEQ] =
		"the save file is damaged: its checksum or its settings are wrong",
};

const char *kshape_strerror(int error)
{
	unsigned int number = abs(error);

	if (number < COUNT(messages) && messages[number])
		return messages[number];
	return strerror(abs(error));
}

const char *kshape_type_name(uint32_t type)
{
	static const char *const names[] = {
		[KSHAPE_ABSENT]		= "absent",
		[KSHAPE_UNDEFINED]	= "undefined",
		[KSHAPE_NULL]		= "null",
		[KSHAPE_BOOLEAN]	= "boolean",
		[KSHAPE_INT]		= "number",
		[KSHAPE_UINT]		= "number",
		[KSHAPE_DOUBLE]		= "number",
		[KSHAPE_STRING]		= "string",
		[KSHAPE_MAP]		= "map",
		[KSHAPE_SET]		= "set",
		[KSHAPE_ARRAY]		= "array",
		[KSHAPE_OBJECT]		= "object",
		[KSHAPE_WEAKMAP]	= "weakmap",
		[KSHAPE_WEAKSET]	= "weakset",
	};

	return type < COUNT(names) ? names[type] : "unknown";
}

const char *kshape_type_noun(uint32_t type)
{
	static const char *const nouns[] = {
		[KSHAPE_ABSENT] = "nothing",	[KSHAPE_UNDEFINED] = "undefined",
		[KSHAPE_NULL] = "null",		[KSHAPE_BOOLEAN] = "a boolean",
		[KSHAPE_INT] = "a number",	[KSHAPE_UINT] = "a number",
		[KSHAPE_DOUBLE] = "a number",	[KSHAPE_STRING] = "a string",
		[KSHAPE_MAP] = "a Map",		[KSHAPE_SET] = "a Set",
		[KSHAPE_ARRAY] = "an array",	[KSHAPE_OBJECT] = "an object",
		[KSHAPE_WEAKMAP] = "a WeakMap",	[KSHAPE_WEAKSET] = "a WeakSet",
	};

	return type < COUNT(nouns) ? nouns[type] : "an unknown type";
}
