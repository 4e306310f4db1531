/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The facts that a description is made of, and where they go. */
#ifndef KSHAPE_DEBUG_REPORT_H
#define KSHAPE_DEBUG_REPORT_H

#include <kshape/value.h>

/* A user's text is cut short after this many bytes. */
#define KSHAPE_SHOWN_BYTES	64
#define KSHAPE_ELLIPSIS		"..."

/**
 * struct kshape_field - one fact
 * @name: %NULL inside a list
 * @value: a number, a boolean or a string.  %KSHAPE_ARRAY opens a list and
 *	   %KSHAPE_OBJECT a group, and %KSHAPE_ABSENT closes either
 * @width: of its column in text: to the right, or if negative to the left
 * @untrusted: whether a user chose the bytes of the string
 */
struct kshape_field {
	const char *name;
	struct kshape_value value;
	int width;
	bool untrusted;
};

/* Where a description goes.  @write must not sleep. */
struct kshape_report {
	void (*write)(struct kshape_report *report, const struct kshape_field *field);
};

void kshape_report_number(struct kshape_report *report, const char *name, int width, u64 number);
void kshape_report_label(struct kshape_report *report, const char *name, int width,
			 const char *label);
void kshape_report_value(struct kshape_report *report, const char *name, int width,
			 struct kshape_value value);
void kshape_report_text(struct kshape_report *report, const char *name, const char *bytes, u32 kept,
			u32 len);
void kshape_report_key(struct kshape_report *report, const char *name, struct kshape_value key);
void kshape_report_list(struct kshape_report *report, const char *name, int width);
void kshape_report_group(struct kshape_report *report, const char *name);
void kshape_report_close(struct kshape_report *report);
const char *kshape_type_name(u32 type);

#endif
