/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The one description of each structure, which debugfs and inspect both write out. */
#ifndef KSHAPE_DEBUG_DESCRIBE_H
#define KSHAPE_DEBUG_DESCRIBE_H

#include <kshape/inspect.h>

#include "debug/report.h"
#include "exec/function.h"

/* Descriptions cut longer chains short. */
#define KSHAPE_SHOWN_LINKS	16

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
void kshape_describe_function_row(struct kshape_report *report,
				  const struct kshape_function_info *info,
				  struct kshape_value source);
void kshape_describe_function(struct kshape_report *report, struct kshape_function *function);
int kshape_describe_value(struct kshape_report *report, struct kshape_store *store,
			  struct kshape_value value, bool for_writer);

#endif
