/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Builds a tree of values from its items in order, out of everyone's sight.  An
 * array or object is made once its contents are known, in its final form.
 */
#ifndef KSHAPE_API_BUILDER_H
#define KSHAPE_API_BUILDER_H

#include "core/memory.h"
#include "core/word.h"

struct kshape_builder {
	struct kshape_store *store;
	u32 depth_max;
	struct kshape_limits limits;	/* for the outermost container, if it is a Map */
	struct kshape_vector levels;	/* the open containers, outermost first */
	struct kshape_vector words;	/* of open arrays and objects; at last, the result */
};

/* Each gives -EBADMSG for an item that cannot come next. */
int kshape_builder_open(struct kshape_builder *builder, u32 type);
int kshape_builder_close(struct kshape_builder *builder);
int kshape_builder_add(struct kshape_builder *builder, struct kshape_value value);
int kshape_builder_add_box(struct kshape_builder *builder, u64 box);
u64 kshape_builder_take(struct kshape_builder *builder);
u64 kshape_builder_finish(struct kshape_builder *builder, bool keep);

static inline bool kshape_builder_done(const struct kshape_builder *builder)
{
	return !builder->levels.count && builder->words.count;
}

#endif
