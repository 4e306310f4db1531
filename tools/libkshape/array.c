// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The operations on arrays, each one ioctl, and mappings of typed arrays. */
#include <sys/mman.h>
#include <unistd.h>

#include "store.h"

static int run(struct kshape_store *store, struct kshape_place *place, struct kshape_array_op *call)
{
	return device_call_at(store, place, KSHAPE_IOC_ARRAY_OP, &call->op);
}

/* Return: The result, which is small and not negative, or an error. */
static int ask(struct kshape_store *store, struct kshape_place *place, struct kshape_array_op *call)
{
	return run(store, place, call) ?: (int)call->op.result.bits;
}

static int make(struct kshape_store *store, struct kshape_place *place,
		struct kshape_array_op *call, uint32_t *handle)
{
	return obtain_by(store, place, KSHAPE_IOC_ARRAY_OP, &call->op, handle);
}

int kshape_array_new(struct kshape_store *store, uint64_t length, uint32_t *handle)
{
	return make(store, KSHAPE_AT(NULL), ARRAY_OP(NEW_ARRAY, .end = saturated(length)), handle);
}

int kshape_typed_array_new(struct kshape_store *store, uint32_t kind, uint64_t length,
			   uint32_t *handle)
{
	/* To the device, 0 asks for a plain array. */
	if (!kind)
		return -EINVAL;
	return make(store, KSHAPE_AT(NULL),
		    ARRAY_OP(NEW_ARRAY, .kind = kind, .end = saturated(length)), handle);
}

int kshape_array_from(struct kshape_store *store, struct kshape_place *source, uint32_t *handle)
{
	return make(store, source, ARRAY_OP(ARRAY_FROM), handle);
}

int kshape_array_slice(struct kshape_store *store, struct kshape_place *place, int64_t start,
		       int64_t end, uint32_t *handle)
{
	return make(store, place, ARRAY_OP(SLICE, .start = start, .end = end), handle);
}

int kshape_array_concat(struct kshape_store *store, struct kshape_place *place,
			struct kshape_datum second, uint32_t *handle)
{
	return make(store, place, ARRAY_OP(CONCAT, .op.value = second), handle);
}

int kshape_array_kind(struct kshape_store *store, struct kshape_place *place)
{
	return ask(store, place, ARRAY_OP(KIND));
}

int kshape_array_index_of(struct kshape_store *store, struct kshape_place *place,
			  struct kshape_datum value, int64_t start, int64_t *index)
{
	struct kshape_array_op *call = ARRAY_OP(INDEX_OF, .op.value = value, .start = start);
	int error = run(store, place, call);

	*index = error ? -1 : (int64_t)call->op.result.bits;
	return error;
}

int kshape_array_includes(struct kshape_store *store, struct kshape_place *place,
			  struct kshape_datum value, int64_t start)
{
	return ask(store, place, ARRAY_OP(INCLUDES, .op.value = value, .start = start));
}

int kshape_array_get_range(struct kshape_store *store, struct kshape_place *place,
			   struct kshape_range *range)
{
	struct kshape_array_op *call = ARRAY_OP(GET_RANGE, .start = saturated(range->start));
	int error;

	call->values = (uintptr_t)range->values;
	call->count = range->count;
	call->op.flags = range->flags;
	call->op.buffer = (uintptr_t)range->buffer;
	call->op.buffer_size = kshape_size32(range->buffer_size);
	error = run(store, place, call);
	range->done = error ? 0 : (uint32_t)call->op.result.bits;
	if (error == -ENOBUFS)
		range->values[0] = call->op.result;
	return error;
}

int kshape_array_set_range(struct kshape_store *store, struct kshape_place *place, uint64_t start,
			   const struct kshape_datum *values, uint32_t count)
{
	return run(store, place, ARRAY_OP(SET_RANGE, .start = saturated(start),
					  .values = (uintptr_t)values, .count = count));
}

int kshape_array_set_length(struct kshape_store *store, struct kshape_place *place,
			    uint64_t length)
{
	return run(store, place, ARRAY_OP(SET_LENGTH, .end = saturated(length)));
}

int kshape_array_fill(struct kshape_store *store, struct kshape_place *place,
		      struct kshape_datum value, int64_t start, int64_t end)
{
	return run(store, place, ARRAY_OP(FILL, .op.value = value, .start = start, .end = end));
}

static int take(struct kshape_store *store, struct kshape_place *place,
		struct kshape_array_op *call, struct kshape_datum *value, void *buffer, size_t size)
{
	int error;

	call->op.buffer = (uintptr_t)buffer;
	call->op.buffer_size = kshape_size32(size);
	error = run(store, place, call);
	/* The kernel delivers an element before it learns that it may not remove it. */
	*value = error && error != -ENOBUFS ? (struct kshape_datum){} : call->op.result;
	return error;
}

int kshape_array_pop(struct kshape_store *store, struct kshape_place *place,
		     struct kshape_datum *value, void *buffer, size_t size)
{
	return take(store, place, ARRAY_OP(POP), value, buffer, size);
}

int kshape_array_shift(struct kshape_store *store, struct kshape_place *place,
		       struct kshape_datum *value, void *buffer, size_t size)
{
	return take(store, place, ARRAY_OP(SHIFT), value, buffer, size);
}

int kshape_array_splice(struct kshape_store *store, struct kshape_place *place, int64_t start,
			uint64_t remove, const struct kshape_datum *values, uint32_t count,
			uint32_t *removed)
{
	return make(store, place, ARRAY_OP(SPLICE, .op.flags = removed ? KSHAPE_F_HANDLES : 0,
					   .start = start, .end = saturated(remove),
					   .values = (uintptr_t)values, .count = count), removed);
}

int kshape_array_unshift(struct kshape_store *store, struct kshape_place *place,
			 const struct kshape_datum *values, uint32_t count)
{
	return kshape_array_splice(store, place, 0, 0, values, count, NULL);
}

int kshape_restrict(struct kshape_store *store, struct kshape_place *place, uint32_t integrity)
{
	return ask(store, place, ARRAY_OP(RESTRICT, .op.value = kshape_int(integrity)));
}

static size_t width_of(int kind)
{
	if (kind >= KSHAPE_FLOAT64)
		return 8;
	if (kind >= KSHAPE_INT32)
		return 4;
	return kind >= KSHAPE_INT16 ? 2 : 1;
}

static int map_held(struct kshape_store *store, struct kshape_datum array, int protection,
		    struct kshape_mapping *mapping)
{
	struct kshape_place *place = KSHAPE_HANDLE((uint32_t)array.bits);
	int kind = kshape_array_kind(store, place);
	int fd = kind < 0 ? kind : ask(store, place, ARRAY_OP(MMAP)), error;
	size_t size = array.len * width_of(kind);
	void *data;

	if (fd < 0)
		return fd;
	data = size ? mmap(NULL, size, protection, MAP_SHARED, fd, 0) : NULL;
	error = data == MAP_FAILED ? -errno : 0;
	close(fd);
	if (!error)
		*mapping = (struct kshape_mapping){ data, size, array.len, kind };
	return error == -EACCES ? -EROFS : error;
}

int kshape_array_map(struct kshape_store *store, struct kshape_place *place, uint32_t flags,
		     struct kshape_mapping *mapping)
{
	/* With a handle, the length, the kind and the pages are those of one array. */
	struct kshape_array_op *get = ARRAY_OP(GET, .op.flags = KSHAPE_F_HANDLES);
	int error = flags & ~KSHAPE_OPEN_WRITE ? -EINVAL : run(store, place, get);

	*mapping = (struct kshape_mapping){};
	if (error && error != -ENOBUFS)
		return error;
	if (!kshape_is_container(get->op.result.type))
		return -EOPNOTSUPP;
	error = map_held(store, get->op.result, PROT_READ | (flags ? PROT_WRITE : 0), mapping);
	kshape_close_handle(store, (uint32_t)get->op.result.bits);
	return error;
}

void kshape_array_unmap(struct kshape_mapping *mapping)
{
	if (mapping->data)
		munmap(mapping->data, mapping->size);
	*mapping = (struct kshape_mapping){};
}
