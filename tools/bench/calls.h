/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The survey of libkshape: LIB_ROW(name, scenes, extent, system calls, what to do with a key of the
 * scene).  Whoever includes this defines LIB_ROW().
 */
LIB_ROW(get, ON_TABLES | ON_ARRAYS, ONE_KEY, 1,
	kshape_get(STORE, KSHAPE_ROOT, key, &result, room, sizeof(room)))
LIB_ROW(set, ON_TABLES | ON_ARRAYS, ONE_KEY, 1, kshape_set(STORE, KSHAPE_ROOT, key, stage.value))
LIB_ROW(delete_insert, ON_TABLES, ONE_KEY, 2,
	kshape_delete(STORE, KSHAPE_ROOT, key) ?: kshape_set(STORE, KSHAPE_ROOT, key, stage.value))
LIB_ROW(get_at, ON_DEEP, ONE_KEY, 1,
	kshape_get_at(STORE, KSHAPE_AT(&props.path), &result, room, sizeof(room)))
LIB_ROW(set_at, ON_DEEP, ONE_KEY, 1, kshape_set_at(STORE, KSHAPE_AT(&props.path), stage.value))
LIB_ROW(get_prepared, ON_DEEP, ONE_KEY, 1,
	kshape_get_prepared(STORE, KSHAPE_ROOT, props.prepared, &result, room, sizeof(room)))
LIB_ROW(set_prepared, ON_DEEP, ONE_KEY, 1,
	kshape_set_prepared(STORE, KSHAPE_ROOT, props.prepared, stage.value))
LIB_ROW(get_many, ON_TABLES | ON_ARRAYS, WHOLE, 1, for_all_pairs(kshape_get_many))
LIB_ROW(set_many, ON_TABLES | ON_ARRAYS, WHOLE, 1, for_all_pairs(kshape_set_many))
LIB_ROW(read, ON_TABLES | ON_ARRAYS, WHOLE, 1, read_all())
LIB_ROW(batch_get, ON_MAPS, WHOLE, 1, for_all_pairs(get_by_batch))

LIB_ROW(add, ON_MAPS | ON_OBJECTS, ONE_KEY, 1, kshape_add(STORE, ROOT, key, kshape_int(1), &result))
LIB_ROW(set_if, ON_MAPS | ON_TEXTS, ONE_KEY, 1,
	kshape_set_if(STORE, ROOT, key, stage.value, stage.value))
LIB_ROW(exchange, ON_MAPS | ON_TEXTS, ONE_KEY, 1,
	kshape_exchange(STORE, ROOT, key, stage.value, &result, room, sizeof(room)))
LIB_ROW(take_insert, ON_MAPS | ON_OBJECTS, ONE_KEY, 2,
	kshape_take_oldest(STORE, ROOT, pairs, room, sizeof(room)) ?:
	kshape_set(STORE, KSHAPE_ROOT, pairs->key, pairs->value))
LIB_ROW(move_to_end, ON_MAPS | ON_CACHES, ONE_KEY, 1, kshape_move_to_end(STORE, ROOT, key))
LIB_ROW(evict, ON_CACHES, ONE_KEY, 1,
	kshape_set(STORE, KSHAPE_ROOT, kshape_uint(step), stage.value))
LIB_ROW(arm_set_wait, ON_ONE, ONE_KEY, 3,
	kshape_arm(STORE) ?: kshape_set(STORE, KSHAPE_ROOT, key, kshape_uint(step)) ?:
	kshape_wait(STORE, -1))
LIB_ROW(drain, ON_MAPS | ON_OBJECTS | ON_ARRAYS | ON_RECORDS, USES_UP, 6, JOB(drain))
LIB_ROW(clear, ON_MAPS | ON_TEXTS | ON_ARRAYS | ON_RECORDS, USES_UP, 1,
	kshape_clear(STORE, KSHAPE_ROOT))

LIB_ROW(new, ON_ONE, ONE_KEY, 2, closed(kshape_new(STORE, KSHAPE_OBJECT, &handle)))
LIB_ROW(open_handle, ON_ONE, ONE_KEY, 2,
	closed(kshape_open_handle(STORE, KSHAPE_ROOT, NULL, &handle)))
LIB_ROW(new_typed, ON_ONE, ONE_KEY, 2,
	closed(kshape_typed_array_new(STORE, KSHAPE_INT32, 8, &handle)))
LIB_ROW(map_typed, ON_ONE, ONE_KEY, 5, map_typed())
LIB_ROW(define, ON_OBJECTS, ONE_KEY, 1, kshape_define(STORE, ROOT, key, stage.value, 0))
LIB_ROW(attributes, ON_OBJECTS, ONE_KEY, 1, kshape_attributes(STORE, ROOT, key))
LIB_ROW(keys, ON_OBJECTS, WHOLE, 2, closed(kshape_keys(STORE, ROOT, &handle)))
LIB_ROW(freeze, ON_OBJECTS | ON_ARRAYS, USES_UP, 1, kshape_restrict(STORE, ROOT, KSHAPE_FROZEN))

LIB_ROW(push_pop, ON_ARRAYS, ONE_KEY, 2,
	kshape_push(STORE, KSHAPE_ROOT, stage.value) ?:
	kshape_array_pop(STORE, ROOT, &result, room, sizeof(room)))
LIB_ROW(unshift_shift, ON_ARRAYS, ONE_KEY, 2,
	kshape_array_unshift(STORE, ROOT, &stage.value, 1) ?:
	kshape_array_shift(STORE, ROOT, &result, room, sizeof(room)))
LIB_ROW(splice, ON_ARRAYS, ONE_KEY, 1,
	kshape_array_splice(STORE, ROOT, (int64_t)key.bits, 1, &stage.value, 1, NULL))
LIB_ROW(get_range, ON_ARRAYS, WHOLE, 1, for_all_pairs(get_by_range))
LIB_ROW(set_range, ON_ARRAYS, WHOLE, 1, for_all_pairs(set_by_range))
LIB_ROW(fill, ON_ARRAYS, WHOLE, 1, kshape_array_fill(STORE, ROOT, stage.value, 0, INT64_MAX))
LIB_ROW(includes, ON_ARRAYS, WHOLE, 1, kshape_array_includes(STORE, ROOT, kshape_int(0), 0))
LIB_ROW(slice, ON_ARRAYS, WHOLE, 2, closed(kshape_array_slice(STORE, ROOT, 0, INT64_MAX, &handle)))
LIB_ROW(from, ON_SETS, WHOLE, 2, closed(kshape_array_from(STORE, ROOT, &handle)))

LIB_ROW(function, ON_ONE, ONE_KEY, 2,
	kshape_function_forget(STORE, load_function(&stage.job, WHERE)))
LIB_ROW(query_call, ON_ONE, ONE_KEY, 1,
	kshape_query_call(STORE, &props.twice, stage.value, key, &result))
LIB_ROW(query_count, ON_RECORDS, WHOLE, 1, kshape_query_count(STORE, ROOT, &props.even, &total))
LIB_ROW(query_values, ON_MAPS | ON_OBJECTS, WHOLE, 1,
	kshape_query_max(STORE, ROOT, &props.twice, &result))
LIB_ROW(query_max, ON_RECORDS, WHOLE, 1, kshape_query_max(STORE, ROOT, &props.scores, &result))
LIB_ROW(query_collect, ON_RECORDS, WHOLE, 2,
	closed(kshape_query_collect(STORE, ROOT, &props.even, &handle)))
LIB_ROW(query_stream, ON_RECORDS, WHOLE, 4, stream_all(&props.even))

LIB_ROW(load, ON_DATA | ON_DEEP, WHOLE, 2, JOB(load))
LIB_ROW(dump, ON_DATA | ON_DEEP, WHOLE, 4, JOB(dump))
LIB_ROW(inspect, ON_DATA, WHOLE, 4, kshape_inspect(STORE, ROOT, emptied(&props.output)))
LIB_ROW(save, ON_DATA, WHOLE, 4, JOB(save))
LIB_ROW(restore, ON_DATA, USES_UP, 2, JOB(restore))
LIB_ROW(destroy, ON_DATA, USES_UP, 4, kshape_destroy(SURVEY_STORE) ?: JOB(destroy))
LIB_ROW(create, ON_ONE, ONE_KEY, 3, shut(kshape_create(NULL, NULL, &other)))
LIB_ROW(open, ON_ONE, ONE_KEY, 3, shut(kshape_open(SURVEY_STORE, 0, &other)))
LIB_ROW(stat, ON_ONE | ON_RECORDS, ONE_KEY, 1, kshape_stat(STORE, &(struct kshape_stat){}))

LIB_ROW(debugfs_stats, ON_DOCUMENTS, WHOLE, 4, read_debugfs("stats"))
LIB_ROW(debugfs_tables, ON_DOCUMENTS, WHOLE, 4, read_debugfs("tables"))
LIB_ROW(debugfs_chains, ON_DOCUMENTS, WHOLE, 4, read_debugfs("chains"))
LIB_ROW(debugfs_arrays, ON_DOCUMENTS, WHOLE, 4, read_debugfs("arrays"))
LIB_ROW(debugfs_shapes, ON_DOCUMENTS | ON_RECORDS, WHOLE, 4, read_debugfs("shapes"))
