// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The descriptors that a chain of shapes shares, and the representations of their fields. */
#include "core/trace.h"
#include "object/shape.h"

#define INDEX_BITS_MIN 4

static u32 index_bits_for_child(const struct kshape_shape *parent)
{
	u32 bits = INDEX_BITS_MIN;

	while (kshape_descriptor_room(bits) <= parent->count)
		bits++;
	return bits;
}

static size_t bytes_for_child(const struct kshape_shape *parent)
{
	u32 bits = index_bits_for_child(parent);

	return kshape_descriptor_room(bits) * sizeof(struct kshape_descriptor) + BIT(bits);
}

/* For a child that cannot share its parent's. */
struct kshape_descriptor *kshape_descriptors_alloc(const struct kshape_shape *parent)
{
	return kshape_alloc(parent->store, bytes_for_child(parent));
}

void kshape_descriptors_free(const struct kshape_shape *parent, struct kshape_descriptor *spare)
{
	kshape_free(parent->store, spare, bytes_for_child(parent));
}

/* Return: The first place in the index, on the way of the property at @offset, that has @entry. */
static u8 *probe(const struct kshape_shape *shape, u32 offset, u8 entry)
{
	u32 at = kshape_index_start(shape, shape->descriptors[offset].digest);

	while (kshape_index(shape)[at] != entry)
		at = kshape_index_next(shape, at);
	return &kshape_index(shape)[at];
}

/* Return: Whether it worked, which needs @spare unless there is room and no heir. */
bool kshape_descriptors_extend(struct kshape_shape *parent, struct kshape_shape *child,
			       struct kshape_descriptor *spare)
{
	u32 offset;

	lockdep_assert_held(&parent->lock);
	if (spare) {
		child->descriptors = spare;
		child->index_bits = index_bits_for_child(parent);
		memset(kshape_index(child), 0, BIT(child->index_bits));
		for (offset = 0; offset < parent->count; offset++) {
			spare[offset] = parent->descriptors[offset];
			*probe(child, offset, 0) = offset + 1;
		}
	} else if (!parent->heir && parent->count < kshape_descriptor_room(parent->index_bits)) {
		parent->heir = child;
	} else {
		return false;
	}
	child->descriptors[parent->count].digest = kshape_name_digest(child->edge.name);
	child->descriptors[parent->count].owner = child;
	WRITE_ONCE(*probe(child, parent->count, 0), child->count);
	return true;
}

/* A dead heir's entry is the newest in the index, so no search for another passes it. */
void kshape_descriptors_retract(struct kshape_shape *parent, struct kshape_shape *heir)
{
	lockdep_assert_held(&parent->lock);
	WRITE_ONCE(*probe(heir, parent->count, heir->count), 0);
	parent->heir = NULL;
}

const char *kshape_representation_name(enum kshape_representation representation)
{
	static const char *const names[] = { "none", "smi", "double", "tagged" };

	return names[representation];
}

void __kshape_widen(struct kshape_shape *owner, u64 word)
{
	u32 from = READ_ONCE(owner->representation);
	u32 to = kshape_representation_of(kshape_unpack(word));
	struct kshape_event event = { .subject = "field", .cause = "wider-value" };

	do {
		if (from >= to)
			return;
	} while (!try_cmpxchg(&owner->representation, &from, to));
	if (from == KSHAPE_REPRESENT_NONE)
		return;
	event.id = owner->layout.shape_id;
	event.from.name = kshape_representation_name(from);
	event.to.name = kshape_representation_name(to);
	kshape_event_set_key(&event, owner->edge.name);
	kshape_event_add(&owner->store->log, &event);
	trace_kshape_field_widen(owner->store, &event);
}
