/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Values on their way in from a process, and out to one. */
#ifndef KSHAPE_DEV_DATUM_H
#define KSHAPE_DEV_DATUM_H

#include "dev/client.h"

/* Unless it needs a cell, a datum is a value, so arrays of them convert in place. */
static_assert(sizeof(struct kshape_datum) == sizeof(struct kshape_value));
static_assert(offsetof(struct kshape_datum, type) == offsetof(struct kshape_value, type));
static_assert(offsetof(struct kshape_datum, len) == offsetof(struct kshape_value, len));

static __always_inline struct kshape_value kshape_unchecked(const struct kshape_datum *datum)
{
	return __kshape_sized(datum->type, datum->bits, datum->len);
}

static __always_inline bool kshape_needs_cell(struct kshape_value value)
{
	return value.len > KSHAPE_INLINE_MAX || value.type > KSHAPE_STRING;
}

#define KSHAPE_INBOX_BYTES	512
#define KSHAPE_INBOX_EXTRAS	2

/* What imported values point to.  Only what outgrows @bytes is allocated. */
struct kshape_inbox {
	struct kshape_client *client;
	unsigned int used;
	unsigned int extras;
	struct {
		void *memory;
		struct kshape_container *container;
	} extra[KSHAPE_INBOX_EXTRAS];
	char bytes[KSHAPE_INBOX_BYTES];
};

static inline void kshape_inbox_init(struct kshape_inbox *inbox, struct kshape_client *client)
{
	inbox->client = client;
	inbox->used = 0;
	inbox->extras = 0;
}

void kshape_inbox_empty(struct kshape_inbox *inbox);
const void *kshape_inbox_copy(struct kshape_inbox *inbox, u64 address, u32 len);
int __kshape_import_plain(struct kshape_value *value);
int kshape_import_cell(struct kshape_inbox *inbox, struct kshape_value *value, bool is_key);
int kshape_import_owned(struct kshape_client *client, struct kshape_value *value);

/* Check a caller's datum that needs no cell, and give a number its one form. */
static __always_inline int kshape_import_plain(struct kshape_value *value)
{
	if (likely(kshape_is_integer(*value) && !value->len)) {
		u64 is_large = (value->type - KSHAPE_INT) & value->bits >> 63;

		*value = __kshape_value(KSHAPE_INT + is_large, value->bits);
		return 0;
	}
	return __kshape_import_plain(value);
}

/* The same for any datum.  It uses at most one of the inbox's extras. */
static __always_inline int kshape_import(struct kshape_inbox *inbox, struct kshape_value *value,
					 bool is_key)
{
	if (unlikely(kshape_needs_cell(*value)))
		return kshape_import_cell(inbox, value, is_key);
	return kshape_import_plain(value);
}

/* Where results go that do not fit in a datum. */
struct kshape_outbox {
	struct kshape_client *client;
	u64 buffer;
	u64 room;
	bool handles;
};

static __always_inline u32 kshape_room_for(struct kshape_value value)
{
	return value.len > KSHAPE_INLINE_MAX ? value.len : 0;
}

#define KSHAPE_EXPORT_MAX 64U

/* These take @count values, each @stride after the one before. */
int kshape_export(struct kshape_outbox *outbox, struct kshape_value *values, unsigned int count,
		  unsigned int stride) __releases(RCU);
void kshape_export_undo(struct kshape_outbox *outbox, const struct kshape_value *values,
			unsigned int count, unsigned int stride);

#endif
