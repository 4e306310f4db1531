/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Scalars as text. */
#ifndef LIBKSHAPE_SCALAR_H
#define LIBKSHAPE_SCALAR_H

#include "libkshape-text.h"
#include "wire.h"

void kshape_scalar_put(struct kshape_buffer *text, const struct wire_item *item,
		       unsigned int flags);
int kshape_text_flush(struct kshape_buffer *text, FILE *out);

#endif /* LIBKSHAPE_SCALAR_H */
