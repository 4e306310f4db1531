/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Descriptions as aligned text, in which no field is empty or has a space in it. */
#ifndef KSHAPE_DEBUG_TEXT_H
#define KSHAPE_DEBUG_TEXT_H

#include <linux/seq_file.h>

#include "debug/describe.h"

enum kshape_text_style {
	KSHAPE_TEXT_ROW,	/* the values, on one line */
	KSHAPE_TEXT_HEADING,	/* the names, on one line */
	KSHAPE_TEXT_LINES,	/* a name and a value on each line */
};

struct kshape_text {
	struct kshape_report report;
	struct seq_file *seq;
	enum kshape_text_style style;
	unsigned int indent;	/* before the field that has no width, which is the last */
	unsigned int gap;	/* spaces owed before the next field */
	bool in_list;
	int list_width;
	size_t list_start;
};

void kshape_text_begin(struct kshape_text *text, struct seq_file *seq,
		       enum kshape_text_style style);
void kshape_text_end(struct kshape_text *text);

#endif
