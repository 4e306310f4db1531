// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The exported queries: what becomes of a scan's results. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "api/builder.h"
#include "array/array.h"
#include "exec/scan.h"

#define HELD_MAX (2 * KSHAPE_INSTRUCTIONS_MAX)

/* Results on their way from a read section to a builder, which may sleep. */
struct harvest {
	struct kshape_builder builder;
	struct kshape_vector *rows;	/* if set, gets each result's row */
	struct kshape_value *alone;	/* if set, gets the one result, unless that is a literal */
	u32 count;
	struct kshape_value items[HELD_MAX];
};

/* Return: @err, after the query has been given any fault. */
static int finish(struct kshape_scan *scan, struct kshape_query *query, int err)
{
	query->fault = scan->fault;
	kshape_scan_free(scan);
	return err;
}

/*
 * Give the caller a value whose lender is held.  What the store has already takes none of
 * its room; but a function's constant is copied, since the result must outlast it.  That
 * may overdraw, so that a reader can use a full store.
 */
static int hand_over(struct kshape_scan *scan, struct kshape_value value,
		     struct kshape_value *result)
{
	u64 word = kshape_lender(value);
	int err;

	if (!kshape_is_foreign_box(scan->select.code.function, word)) {
		kshape_word_hold(word);
		*result = value;
		return 0;
	}
	err = kshape_pack_as(scan->store, value, &word, KSHAPE_OVERDRAW);
	*result = err ? kshape_absent() : kshape_unpack(word);
	return err;
}

/* Takes over what lends @item, even after @err. */
static int build_item(struct kshape_builder *builder, struct kshape_value item, int err)
{
	if (item.type == KSHAPE_BOX || kshape_to_container(item))
		return kshape_builder_share(builder, item.bits, err);
	if (!err && kshape_is_container_type(item.type))
		return kshape_builder_open(builder, item.type);
	if (!err)
		err = kshape_is_absent(item) ? kshape_builder_close(builder) :
					       kshape_builder_add(builder, item);
	kshape_drop(builder->store, kshape_lender(item));
	return err;
}

/* While the builder has room, they can go straight in. */
static void hold_words(const struct kshape_scan *scan, struct harvest *harvest)
{
	struct kshape_builder *builder = &harvest->builder;
	u32 row;
	u64 left;

	kshape_for_each_row(row, scan->taken, left) {
		u64 word = kshape_word_hold(scan->words[row]);

		if (harvest->count || kshape_is_overshared(word) ||
		    !kshape_builder_try_push(builder, word))
			harvest->items[harvest->count++] = __kshape_value(KSHAPE_BOX, word);
	}
}

static int harvest_section(struct kshape_scan *scan, struct harvest *harvest)
{
	struct kshape_vector *rows = harvest->rows;
	int ret = -EAGAIN, err = 0;
	u32 i;

	if (rows && rows->count == rows->room)
		err = kshape_vector_grow(scan->store, rows, sizeof(u32), KSHAPE_WITHIN_QUOTA);
	if (err)
		return err;
	harvest->count = 0;
	rcu_read_lock();
	while (harvest->count + KSHAPE_INSTRUCTIONS_MAX <= HELD_MAX &&
	       !(rows && rows->count == rows->room) && (ret = kshape_scan_next(scan)) > 0) {
		if (ret == KSHAPE_SCAN_WORDS) {
			hold_words(scan, harvest);
			continue;
		}
		for (i = 0; i < scan->result.count; i++) {
			harvest->items[harvest->count++] = scan->result.items[i];
			kshape_word_hold(kshape_lender(scan->result.items[i]));
		}
		if (rows)
			((u32 *)rows->items)[rows->count++] = scan->row;
	}
	kshape_scan_unlock(scan);
	if (harvest->alone && harvest->count == 1) {
		err = hand_over(scan, harvest->items[0], harvest->alone);
		kshape_drop(scan->store, kshape_lender(harvest->items[0]));
		return err;
	}
	for (i = 0; i < harvest->count; i++)
		err = build_item(&harvest->builder, harvest->items[i], err);
	return err ?: ret > 0 ? -EAGAIN : ret;
}

/* Build every result, in an array or else @alone.  *@word is the hole if nothing is built. */
static int build(struct kshape_scan *scan, struct kshape_value *alone, struct kshape_vector *rows,
		 u64 *word)
{
	struct harvest *harvest = kvmalloc(sizeof(*harvest), KSHAPE_GFP);
	int err = -EAGAIN;

	if (!harvest)
		return -ENOMEM;
	harvest->builder = (struct kshape_builder){ .store = scan->store,
						    .depth_max = KSHAPE_LITERAL_DEPTH_MAX + 1 };
	harvest->rows = rows;
	scan->takes_words = !alone && !rows && !scan->select.code.function;
	harvest->alone = alone;
	if (!alone)
		err = kshape_builder_open(&harvest->builder, KSHAPE_ARRAY) ?: err;
	while (err == -EAGAIN)
		err = kshape_yield() ?: harvest_section(scan, harvest);
	if (!alone && !err)
		err = kshape_builder_close(&harvest->builder);
	*word = kshape_builder_finish(&harvest->builder,
				      !err && kshape_builder_done(&harvest->builder));
	kvfree(harvest);
	return err;
}

/* Ends the scan, or takes an error pointer. */
static int first_result(struct kshape_scan *scan, struct kshape_query *query,
			struct kshape_value *result)
{
	u64 word = KSHAPE_HOLE;
	int err;

	if (IS_ERR(scan))
		return PTR_ERR(scan);
	scan->limit = 1;
	*result = kshape_absent();
	err = build(scan, result, NULL, &word);
	if (word != KSHAPE_HOLE)
		*result = kshape_unpack(word);
	return finish(scan, query, err);
}

/**
 * kshape_query_find() - give the result of the first row that is chosen
 * @source: an array, Set, Map or object
 * @query: the query
 * @result: set to the result, for kshape_value_put(); or to %KSHAPE_ABSENT
 *
 * Context: Process context.  May sleep.  Takes no lock on @source.
 * Return: 0; -EDOM with @query->fault; -EXDEV for a function of another store;
 * -EOPNOTSUPP for a weak collection; -EDQUOT, -EOVERFLOW, -ENOMEM, or -EINTR if the task
 * is killed.
 */
int kshape_query_find(struct kshape_container *source, struct kshape_query *query,
		      struct kshape_value *result)
{
	struct kshape_scan *scan = kshape_scan_create(kshape_store_of(source), source, query);

	return first_result(scan, query, result);
}
EXPORT_SYMBOL_GPL(kshape_query_find);

/**
 * kshape_query_call() - run a query's select function once
 * @query: the query, which has no where function
 * @value: its first argument
 * @key: its second
 * @result: set to the result, for kshape_value_put()
 *
 * Context: Process context.  May sleep.
 * Return: 0, -EINVAL, or an error as from kshape_query_find() or kshape_set().
 */
int kshape_query_call(struct kshape_query *query, struct kshape_value value,
		      struct kshape_value key, struct kshape_value *result)
{
	u64 value_word = KSHAPE_HOLE, key_word = KSHAPE_HOLE;
	struct kshape_store *store;
	struct kshape_scan *scan;
	int err;

	if (!query->select || query->where)
		return -EINVAL;
	/* A scan expects what a store lends. */
	store = query->select->store;
	err = kshape_pack(store, value, &value_word) ?: kshape_pack(store, key, &key_word);
	scan = ERR_PTR(err) ?: kshape_scan_create(store, NULL, query);
	if (!IS_ERR(scan))
		kshape_scan_one_row(scan, kshape_unpack(value_word), kshape_unpack(key_word));
	err = first_result(scan, query, result);
	kshape_drop(store, value_word);
	kshape_drop(store, key_word);
	return err;
}
EXPORT_SYMBOL_GPL(kshape_query_call);

/* Put each of @results at the index of its row, in a new array of @length. */
static struct kshape_container *scatter(struct kshape_store *store,
					struct kshape_container *results,
					const struct kshape_vector *rows, u32 length)
{
	struct kshape_container *array = kshape_array_new(store, length);
	int err = 0;
	u32 i;

	if (IS_ERR(array))
		return array;
	for (i = 0; i < rows->count && !err; i++) {
		struct kshape_value value;

		/* Nobody else can change the results, so what they lend stays. */
		rcu_read_lock();
		value = kshape_get(results, kshape_int(i));
		rcu_read_unlock();
		err = kshape_set(array, kshape_int(((u32 *)rows->items)[i]),
				 kshape_unshared(kshape_share_box(value))) ?: kshape_yield();
	}
	if (err)
		kshape_drop_container(store, array);
	return ERR_PTR(err) ?: array;
}

/**
 * kshape_query_collect() - make an array of the results: filter, map, or both
 * @source: an array, Set, Map or object
 * @query: the query.  With no where and no limit, an array's holes stay, as in map()
 *
 * Context: Process context.  May sleep.  Takes no lock on @source.
 * Return: An array of the narrowest kind, for kshape_put(), or an error pointer as from
 * kshape_query_find().
 */
struct kshape_container *kshape_query_collect(struct kshape_container *source,
					      struct kshape_query *query)
{
	struct kshape_store *store = kshape_store_of(source);
	struct kshape_scan *scan = kshape_scan_create(store, source, query);
	struct kshape_container *results, *array;
	struct kshape_array_info info = {};
	struct kshape_vector rows = {};
	u64 word = KSHAPE_HOLE;
	int err;

	if (IS_ERR(scan))
		return ERR_CAST(scan);
	if (!query->where && !query->limit)
		kshape_array_info(source, &info);
	err = finish(scan, query, build(scan, NULL, info.holes ? &rows : NULL, &word));
	results = kshape_to_container(kshape_unpack(word));
	array = ERR_PTR(err) ?: info.holes ? scatter(store, results, &rows, info.length) : results;
	if (array != results)
		kshape_drop(store, word);
	kshape_vector_free(store, &rows, sizeof(u32));
	return array;
}
EXPORT_SYMBOL_GPL(kshape_query_collect);

/**
 * kshape_query_count() - count the rows that are chosen
 * @source: an array, Set, Map or object
 * @query: the query, whose select is not run
 *
 * Context: Process context.  May sleep.  Takes no lock on @source.
 * Return: The count, or an error as from kshape_query_find().
 */
s64 kshape_query_count(struct kshape_container *source, struct kshape_query *query)
{
	struct kshape_scan *scan = kshape_scan_create(kshape_store_of(source), source, query);
	s64 count;
	int err;

	if (IS_ERR(scan))
		return PTR_ERR(scan);
	scan->counts_only = true;
	do {
		rcu_read_lock();
		err = kshape_scan_next(scan);
		kshape_scan_unlock(scan);
	} while (err == -EAGAIN && !(err = kshape_yield()));
	count = scan->chosen_count;
	return finish(scan, query, err) ?: count;
}
EXPORT_SYMBOL_GPL(kshape_query_count);

/* Return: 0, or -EDOM. */
static int consider(struct kshape_scan *scan, struct kshape_value *best, int wanted)
{
	struct kshape_value value = scan->result.items[0];
	int order;

	if (kshape_is_nullish(value) || kshape_is_nan(value))
		return 0;
	order = kshape_order(value, kshape_is_absent(*best) ? value : *best);
	scan->work += value.len;
	if (order == KSHAPE_INCOMPARABLE) {
		scan->fault = (struct kshape_fault){
			.row = scan->row, .reason = KSHAPE_FAULT_TYPES, .place = KSHAPE_IN_EXTREME,
			.a = value.type, .b = best->type,
		};
		return -EDOM;
	}
	if (order == wanted || kshape_is_absent(*best))
		*best = value;
	return 0;
}

static int extreme(struct kshape_container *source, struct kshape_query *query, int wanted,
		   struct kshape_value *result)
{
	struct kshape_store *store = kshape_store_of(source);
	struct kshape_scan *scan = kshape_scan_create(store, source, query);
	struct kshape_value best = kshape_absent();
	u64 pin = KSHAPE_HOLE;
	int ret;

	if (IS_ERR(scan))
		return PTR_ERR(scan);
	do {
		u64 older = pin;

		rcu_read_lock();
		while ((ret = kshape_scan_next(scan)) > 0 && !(ret = consider(scan, &best, wanted)))
			;
		pin = kshape_word_hold(kshape_lender(best));
		kshape_scan_unlock(scan);
		kshape_drop(store, older);
	} while (ret == -EAGAIN && !(ret = kshape_yield()));

	*result = kshape_absent();
	ret = ret ?: hand_over(scan, best, result);
	kshape_drop(store, pin);
	return finish(scan, query, ret);
}

/**
 * kshape_query_min() - give the least result
 * @source: an array, Set, Map or object
 * @query: the query.  Its results must be all numbers or all strings; null, undefined
 *	   and NaN are passed over
 * @result: set to the least, for kshape_value_put(); or to %KSHAPE_ABSENT
 *
 * Context: Process context.  May sleep.  Takes no lock on @source.
 * Return: As from kshape_query_find().
 */
int kshape_query_min(struct kshape_container *source, struct kshape_query *query,
		     struct kshape_value *result)
{
	return extreme(source, query, -1, result);
}
EXPORT_SYMBOL_GPL(kshape_query_min);

/**
 * kshape_query_max() - give the greatest result
 * @source: as for kshape_query_min()
 * @query: likewise
 * @result: likewise
 *
 * Context: Process context.  May sleep.  Takes no lock on @source.
 * Return: As from kshape_query_find().
 */
int kshape_query_max(struct kshape_container *source, struct kshape_query *query,
		     struct kshape_value *result)
{
	return extreme(source, query, 1, result);
}
EXPORT_SYMBOL_GPL(kshape_query_max);
