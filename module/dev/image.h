/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The image of a store, which docs/saving.md describes. */
#ifndef KSHAPE_DEV_IMAGE_H
#define KSHAPE_DEV_IMAGE_H

#include <linux/list.h>

#include "dev/stream.h"
#include "object/shape.h"

/* Plain containers nest this deep; one below that is numbered, and has a record. */
#define KSHAPE_IMAGE_DEPTH	16
/* Not a type that callers have: a run of holes. */
#define KSHAPE_SKIP		253

/* An image as it is written, in pieces, and then as it is read. */
struct kshape_image {
	struct kshape_stream stream;
	struct list_head pieces;
	u8 *at;				/* the room in the last piece */
	u8 *end;
	int err;			/* once set, writing does nothing */
};

/* What a container contributes to an image, a group of items at a time.  It holds them. */
struct kshape_survey {
	struct kshape_container *container;
	bool has_record;
	bool done;			/* these are the last items */
	u8 integrity;
	struct kshape_cursor cursor;
	u64 index;			/* in an array, where the items so far end */
	unsigned int count;
	unsigned int taken;		/* these are no longer held */
	/* An absent one is the end of a list.  Each entry gives up to three. */
	struct kshape_value items[3 * KSHAPE_PROPERTIES_MAX + KSHAPE_DRAINS_MAX + 5];
};

/* image.c */
struct kshape_image *kshape_image_create(void);
void kshape_image_put(struct kshape_image *image, struct kshape_value value);
void kshape_image_put_tag(struct kshape_image *image, u8 tag);
struct kshape_stream *kshape_image_finish(struct kshape_image *image);

/* survey.c.  The store is paused. */
bool kshape_needs_record(struct kshape_store *store, struct kshape_container *container);
int kshape_survey_begin(struct kshape_survey *survey, struct kshape_container *container,
			bool has_record);
void kshape_survey_next(struct kshape_survey *survey, struct kshape_store *store,
			struct kshape_entry scratch[KSHAPE_PROPERTIES_MAX], u64 now);

#endif
