/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What 'query' and 'run' share. */
#ifndef KSHAPECTL_EXPLAIN_H
#define KSHAPECTL_EXPLAIN_H

#include "kshapectl.h"

/* Room for any string.  Only the pages that one fills ever take memory. */
#define STRING_ROOM KSHAPE_STRING_MAX

int print_explanation(struct kshape_store *store, uint32_t function, const struct kshape_code *code,
		      const char *role);
char *fault_text(const struct kshape_fault *fault, const struct kshape_code *code);

#endif /* KSHAPECTL_EXPLAIN_H */
