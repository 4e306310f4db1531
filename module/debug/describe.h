/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The one description of each structure, which debugfs and inspect both write out. */
#ifndef KSHAPE_DEBUG_DESCRIBE_H
#define KSHAPE_DEBUG_DESCRIBE_H

#include <kshape/inspect.h>

#include "debug/report.h"
#include "exec/function.h"

/* Descriptions cut longer chains short. */
#define KSHAPE_SHOWN_LINKS	16

/* What a description of a value includes. */
#define KSHAPE_WITH_CHAINS	BIT(0)	/* only for a writer */
#define KSHAPE_WITH_DETAIL	BIT(1)

struct kshape_map;

/* describe.c */
void kshape_describe_stat(struct kshape_report *report, const struct kshape_stat *stat);
void kshape_describe_table(struct kshape_report *report, const struct kshape_table_info *info);
void kshape_describe_chain(struct kshape_report *report, u32 bucket,
			   const struct kshape_link *links, unsigned int count);
void kshape_describe_array(struct kshape_report *report, const struct kshape_array_info *info);
void kshape_describe_shape(struct kshape_report *report, struct kshape_shape *shape);
void kshape_describe_site(struct kshape_report *report, const struct kshape_site_info *info,
			  struct kshape_value name);
void kshape_describe_event(struct kshape_report *report, u64 number,
			   const struct kshape_event *event);
int kshape_describe_value(struct kshape_report *report, struct kshape_store *store,
			  struct kshape_value value, unsigned int with);

/* describe_function.c */
void kshape_describe_function_row(struct kshape_report *report,
				  const struct kshape_function_info *info,
				  struct kshape_value source);
void kshape_describe_function(struct kshape_report *report, struct kshape_function *function);

/* detail.c: both may sleep */
void kshape_detail_table(struct kshape_report *report, struct kshape_map *map,
			 const struct kshape_table_info *info);
void kshape_detail_array(struct kshape_report *report, struct kshape_container *array,
			 const struct kshape_array_info *info);

#endif
