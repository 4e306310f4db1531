/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What must be known of a document before it is printed as JSON. */
#ifndef LIBKSHAPE_JSON_SURVEY_H
#define LIBKSHAPE_JSON_SURVEY_H

#include "wire.h"

static inline bool has_keys(uint32_t type)
{
	return type == KSHAPE_MAP || type == KSHAPE_OBJECT;
}

int kshape_json_survey(struct kshape_reader reader, bool finite, struct kshape_buffer *paired,
		       struct kshape_buffer *where);

#endif /* LIBKSHAPE_JSON_SURVEY_H */
