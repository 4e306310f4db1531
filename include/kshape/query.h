/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Functions in bytecode, and queries that run them over the rows of a container. */
#ifndef _KSHAPE_QUERY_H
#define _KSHAPE_QUERY_H

#include <linux/kshape_query.h>
#include <kshape/kshape.h>

struct kshape_function;

/* After this many, a function is optimised with no guards. */
#define KSHAPE_DEOPTS_MAX 8

enum kshape_deopt_reason {
	KSHAPE_DEOPT_NONE,
	KSHAPE_DEOPT_WRONG_SHAPE,
	KSHAPE_DEOPT_NOT_AN_OBJECT,
	KSHAPE_DEOPT_NOT_AN_INTEGER,
	KSHAPE_DEOPT_NOT_A_NUMBER,
};

/**
 * struct kshape_deopt - a guard that failed
 * @instruction: its number
 * @reason: an &enum kshape_deopt_reason
 */
struct kshape_deopt {
	u8 instruction;
	u8 reason;
};

/**
 * struct kshape_function_info - how a function has run
 * @optimised: whether its next call runs in the optimised tier
 * @calls: rows that it has been run on
 * @optimised_calls: those that the optimised tier finished
 * @optimisations: how often it has entered that tier
 * @deopt_count: how often it has left it
 * @deopts: why, oldest first
 */
struct kshape_function_info {
	bool optimised;
	u64 calls;
	u64 optimised_calls;
	u32 optimisations;
	u32 deopt_count;
	struct kshape_deopt deopts[KSHAPE_DEOPTS_MAX];
};

/**
 * struct kshape_query - what to do with the rows of a container
 * @where: chooses rows by their value and key; %NULL for all
 * @select: gives each chosen row's result; %NULL for its value
 * @limit: stop after this many are chosen; 0 for no limit
 * @fault: set when the error is -EDOM
 *
 * The rows are what kshape_read() gives, except that a Set's value is its member.
 */
struct kshape_query {
	struct kshape_function *where;
	struct kshape_function *select;
	u64 limit;
	struct kshape_fault fault;
};

/* All of these may sleep, except kshape_function_info() and kshape_function_optimise(). */
struct kshape_function *kshape_function_create(struct kshape_store *store, const void *program,
					       size_t size);
void kshape_function_put(struct kshape_function *function);
void kshape_function_info(struct kshape_function *function, struct kshape_function_info *info);
void kshape_function_optimise(struct kshape_function *function);

int kshape_query_call(struct kshape_query *query, struct kshape_value value,
		      struct kshape_value key, struct kshape_value *result);
struct kshape_container *kshape_query_collect(struct kshape_container *source,
					      struct kshape_query *query);
int kshape_query_find(struct kshape_container *source, struct kshape_query *query,
		      struct kshape_value *result);
s64 kshape_query_count(struct kshape_container *source, struct kshape_query *query);
int kshape_query_min(struct kshape_container *source, struct kshape_query *query,
		     struct kshape_value *result);
int kshape_query_max(struct kshape_container *source, struct kshape_query *query,
		     struct kshape_value *result);

#endif /* _KSHAPE_QUERY_H */
