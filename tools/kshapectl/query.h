/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What 'query' and 'run' share. */
#ifndef KSHAPECTL_QUERY_H
#define KSHAPECTL_QUERY_H

#include "kshapectl.h"

/* Room for any string.  Only the pages that one fills ever take memory. */
#define STRING_ROOM KSHAPE_STRING_MAX

/* fields.c */
struct kshape_datum field_value(struct kshape_reader object, const char *name);
struct kshape_reader field_items(struct kshape_reader object, const char *name);
bool next_item(struct kshape_reader *items, struct kshape_reader *item);

/* explain.c */
int print_explanation(struct kshape_store *store, uint32_t function, const struct kshape_code *code,
		      const char *role);

/* query.c */
char *fault_text(const struct kshape_fault *fault, const struct kshape_code *code);

#endif /* KSHAPECTL_QUERY_H */
