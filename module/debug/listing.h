/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A debugfs file with one row for each thing of some kind.  Between two read()
 * calls it keeps only numbers, so an open file pins nothing and outlives its store.
 */
#ifndef KSHAPE_DEBUG_LISTING_H
#define KSHAPE_DEBUG_LISTING_H

#include "debug/text.h"

/* A reader's place.  What it holds is let go before read() returns. */
struct kshape_place {
	struct kshape_store *store;
	struct kshape_container *container;	/* held */
	struct kshape_shape *shape;		/* held */
	struct kshape_function *function;	/* held */
	struct kshape_shape_path path;
	u64 path_position;			/* of the row that path is at */
	struct kshape_event event;
};

/**
 * struct kshape_listing - one file
 * @name: its name
 * @seek: find the first row from *@position up, which is never 0, and move to it
 * @describe: describe the row at @position, or for a heading any row.  It gives
 *	      %false if the row has gone
 */
struct kshape_listing {
	const char *name;
	bool (*seek)(struct kshape_place *place, u64 *position);
	bool (*describe)(struct kshape_text *text, struct kshape_place *place, u64 position);
};

#define KSHAPE_LISTINGS 7
extern const struct kshape_listing kshape_listings[KSHAPE_LISTINGS];

#endif
