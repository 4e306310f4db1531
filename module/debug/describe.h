/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The one description of each structure, which debugfs and inspect both write out. */
#ifndef KSHAPE_DEBUG_DESCRIBE_H
#define KSHAPE_DEBUG_DESCRIBE_H

#include <kshape/inspect.h>

#include "object/site.h"

/* Descriptions cut longer chains and keys short. */
#define KSHAPE_SHOWN_LINKS	16
#define KSHAPE_SHOWN_BYTES	64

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
const char *kshape_type_name(u32 type);

void kshape_describe_stat(struct kshape_report *report, const struct kshape_stat *stat);
void kshape_describe_table(struct kshape_report *report, const struct kshape_table_info *info);
void kshape_describe_chain(struct kshape_report *report, u32 bucket,
			   const struct kshape_link *links, unsigned int count);
void kshape_describe_array(struct kshape_report *report, const struct kshape_array_info *info);
void kshape_describe_property(struct kshape_report *report, const struct kshape_shape *shape);
void kshape_describe_site(struct kshape_report *report, const struct kshape_site_info *info,
			  struct kshape_value name);
void kshape_describe_event(struct kshape_report *report, u64 number,
			   const struct kshape_event *event);
int kshape_describe_value(struct kshape_report *report, struct kshape_store *store,
			  struct kshape_value value, bool with_chains);

#endif
