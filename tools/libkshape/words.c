// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What errors and types are called. */
#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include "libkshape.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static_assert(KSHAPE_NAME_MAX == 63 && KSHAPE_DEPTH_MAX == 1000 && KSHAPE_KEY_MAX == 1 << 20 &&
	      KSHAPE_PATH_MAX == 2 << 20 && KSHAPE_STRING_MAX == 64 << 20 &&
	      KSHAPE_ENTRIES_MAX == 16777216 && KSHAPE_ELEMENTS_MAX == 134217728 &&
	      KSHAPE_HANDLES_MAX == 1048576, "the messages spell out the limits");

static const char *const messages[] = {
	[ENODEV]	= "the kshape module is not loaded: run 'modprobe kshape' or 'insmod kshape.ko' as root",
	[ECONNREFUSED]	= "no permission to use " KSHAPE_DEVICE
			  ": run as root, or have root grant the device to a group of yours",
	[EACCES]	= "the store's mode denies this: run as its owner, or have it created with a wider mode",
	[EPERM]		= "only its owner or root may destroy a store",
	[EROFS]		= "the store is open for reading only",
	[EEXIST]	= "a store of that name exists: destroy it, or pick another name",
	[ESTALE]	= "the store was destroyed",
	[ENOTCONN]	= "the descriptor has no store: create or open one first",
	[EISCONN]	= "the descriptor already has a store",
	[EINVAL]	= "invalid name, mode, flag or value; a store's name is 1 to 63 letters, digits and \"_.-\", starting with a letter",
	[E2BIG]		= "an option is newer than this library or module: update them",
	[ENOTTY]	= "the loaded module does not know this call: update it",
	[ENOENT]	= "no such key or store",
	[ENOTDIR]	= "the value is not a container, so it has no keys",
	[EDOM]		= "the key does not suit its container: an array takes an index in range, an object a string, and a Set's value is true",
	[EOPNOTSUPP]	= "the operation does not apply to this type of value",
	[EBADF]		= "no such handle",
	[EBADMSG]	= "the document or path is not in wire format",
	[ENOBUFS]	= "the buffer is too small for the string",
	[ERANGE]	= "JSON has no NaN or Infinity",
	[EDQUOT]	= "the store's quota is used up: delete data, or create the store with a larger one",
	[ELOOP]		= "nested deeper than the limit of 1000 levels",
	[ENAMETOOLONG]	= "a key is longer than the limit of 1 MiB, or a path than that of 2 MiB",
	[EMSGSIZE]	= "a string is longer than the limit of 64 MiB",
	[EFBIG]		= "a document is larger than the limit of 4 GiB: load it in parts",
	[EOVERFLOW]	= "past the limit of 16777216 entries in a Map, Set or object, or of 134217728 elements in an array",
	[EMFILE]	= "past the limit of 1048576 handles, or the process's limit on open files: close some",
};

const char *kshape_strerror(int error)
{
	unsigned int number = abs(error);

	return number < COUNT(messages) && messages[number] ? messages[number] : strerror(abs(error));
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
		[KSHAPE_MAP]		= "Map",
		[KSHAPE_SET]		= "Set",
		[KSHAPE_ARRAY]		= "array",
		[KSHAPE_OBJECT]		= "object",
	};

	return type < COUNT(names) ? names[type] : "unknown";
}
