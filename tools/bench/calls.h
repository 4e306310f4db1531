/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The survey of libkshape: CALL(name, scenes, extent, system calls, what to do with a key of the
 * scene).  Whoever includes this defines CALL().
 */
CALL(get, ON_TABLES | ON_ARRAYS, ONE_KEY, 1, kshape_get(STORE, KSHAPE_ROOT, key, RESULT))
CALL(set, ON_TABLES | ON_ARRAYS, ONE_KEY, 1, kshape_set(STORE, KSHAPE_ROOT, key, stage.value))
CALL(delete_insert, ON_TABLES, ONE_KEY, 2,
     kshape_delete(STORE, KSHAPE_ROOT, key) ?: kshape_set(STORE, KSHAPE_ROOT, key, stage.value))
CALL(get_at, ON_DEEP, ONE_KEY, 1, kshape_get_at(STORE, KSHAPE_AT(&props.path), RESULT))
CALL(set_at, ON_DEEP, ONE_KEY, 1, kshape_set_at(STORE, KSHAPE_AT(&props.path), stage.value))
CALL(get_prepared, ON_DEEP, ONE_KEY, 1,
     kshape_get_prepared(STORE, KSHAPE_ROOT, props.prepared, RESULT))
CALL(set_prepared, ON_DEEP, ONE_KEY, 1,
     kshape_set_prepared(STORE, KSHAPE_ROOT, props.prepared, stage.value))
CALL(get_many, ON_TABLES | ON_ARRAYS, WHOLE, 1, for_all_pairs(kshape_get_many))
CALL(set_many, ON_TABLES | ON_ARRAYS, WHOLE, 1, for_all_pairs(kshape_set_many))
CALL(read, ON_TABLES | ON_ARRAYS, WHOLE, 1, read_all())
CALL(batch_get, ON_MAPS, WHOLE, 1, for_all_pairs(get_by_batch))

CALL(add, ON_MAPS | ON_OBJECTS, ONE_KEY, 1, kshape_add(ROOT, key, kshape_int(1), &result))
CALL(set_if, ON_MAPS | ON_TEXTS, ONE_KEY, 1, kshape_set_if(ROOT, key, stage.value, stage.value))
CALL(exchange, ON_MAPS | ON_TEXTS, ONE_KEY, 1, kshape_exchange(ROOT, key, stage.value, RESULT))
CALL(take_insert, ON_MAPS | ON_OBJECTS, ONE_KEY, 2,
     kshape_take_oldest(ROOT, pairs, room, sizeof(room)) ?:
     kshape_set(STORE, KSHAPE_ROOT, pairs->key, pairs->value))
CALL(move_to_end, ON_MAPS | ON_CACHES, ONE_KEY, 1, kshape_move_to_end(ROOT, key))
CALL(evict, ON_CACHES, ONE_KEY, 1, kshape_set(STORE, KSHAPE_ROOT, kshape_uint(step), stage.value))
CALL(arm_set_wait, ON_ONE, ONE_KEY, 3,
     kshape_arm(STORE) ?: kshape_set(STORE, KSHAPE_ROOT, key, kshape_uint(step)) ?:
     kshape_wait(STORE, -1))
CALL(drain, ON_MAPS | ON_OBJECTS | ON_ARRAYS | ON_RECORDS, USES_UP, 6, JOB(drain))
CALL(clear, ON_MAPS | ON_TEXTS | ON_ARRAYS | ON_RECORDS, USES_UP, 1,
     kshape_clear(STORE, KSHAPE_ROOT))

CALL(new, ON_ONE, ONE_KEY, 2, closed(kshape_new(STORE, KSHAPE_OBJECT, &handle)))
CALL(open_handle, ON_ONE, ONE_KEY, 2, closed(kshape_open_handle(STORE, KSHAPE_ROOT, NULL, &handle)))
CALL(new_typed, ON_ONE, ONE_KEY, 2, closed(kshape_typed_array_new(STORE, KSHAPE_INT32, 8, &handle)))
CALL(map_typed, ON_ONE, ONE_KEY, 5, map_typed())
CALL(define, ON_OBJECTS, ONE_KEY, 1, kshape_define(ROOT, key, stage.value, 0))
CALL(attributes, ON_OBJECTS, ONE_KEY, 1, kshape_attributes(ROOT, key))
CALL(keys, ON_OBJECTS, WHOLE, 2, closed(kshape_keys(ROOT, &handle)))
CALL(freeze, ON_OBJECTS | ON_ARRAYS, USES_UP, 1, kshape_restrict(ROOT, KSHAPE_FROZEN))

CALL(push_pop, ON_ARRAYS, ONE_KEY, 2,
     kshape_push(STORE, KSHAPE_ROOT, stage.value) ?: kshape_array_pop(ROOT, RESULT))
CALL(unshift_shift, ON_ARRAYS, ONE_KEY, 2,
     kshape_array_unshift(ROOT, &stage.value, 1) ?: kshape_array_shift(ROOT, RESULT))
CALL(splice, ON_ARRAYS, ONE_KEY, 1,
     kshape_array_splice(ROOT, (int64_t)key.bits, 1, &stage.value, 1, NULL))
CALL(get_range, ON_ARRAYS, WHOLE, 1, for_all_pairs(get_by_range))
CALL(set_range, ON_ARRAYS, WHOLE, 1, for_all_pairs(set_by_range))
CALL(fill, ON_ARRAYS, WHOLE, 1, kshape_array_fill(ROOT, stage.value, 0, INT64_MAX))
CALL(includes, ON_ARRAYS, WHOLE, 1, kshape_array_includes(ROOT, kshape_int(0), 0))
CALL(slice, ON_ARRAYS, WHOLE, 2, closed(kshape_array_slice(ROOT, 0, INT64_MAX, &handle)))
CALL(from, ON_SETS, WHOLE, 2, closed(kshape_array_from(ROOT, &handle)))

CALL(function, ON_ONE, ONE_KEY, 2, kshape_function_forget(STORE, load_function(&stage.job, WHERE)))
CALL(query_call, ON_ONE, ONE_KEY, 1, kshape_query_call(STORE, &props.twice, stage.value, key, &result))
CALL(query_count, ON_RECORDS, WHOLE, 1, kshape_query_count(ROOT, &props.even, &total))
CALL(query_values, ON_MAPS | ON_OBJECTS, WHOLE, 1, kshape_query_max(ROOT, &props.twice, &result))
CALL(query_max, ON_RECORDS, WHOLE, 1, kshape_query_max(ROOT, &props.scores, &result))
CALL(query_collect, ON_RECORDS, WHOLE, 2, closed(kshape_query_collect(ROOT, &props.even, &handle)))
CALL(query_stream, ON_RECORDS, WHOLE, 4, stream_all(&props.even))

CALL(load, ON_DATA | ON_DEEP, WHOLE, 2, JOB(load))
CALL(dump, ON_DATA | ON_DEEP, WHOLE, 4, JOB(dump))
CALL(inspect, ON_DATA, WHOLE, 4, kshape_inspect(ROOT, emptied(&props.output)))
CALL(save, ON_DATA, WHOLE, 4, JOB(save))
CALL(restore, ON_DATA, USES_UP, 2, JOB(restore))
CALL(destroy, ON_DATA, USES_UP, 4, kshape_destroy(SURVEY_STORE) ?: JOB(destroy))
CALL(create, ON_ONE, ONE_KEY, 3, shut(kshape_create(NULL, NULL, &other)))
CALL(open, ON_ONE, ONE_KEY, 3, shut(kshape_open(SURVEY_STORE, 0, &other)))
CALL(stat, ON_ONE | ON_RECORDS, ONE_KEY, 1, kshape_stat(STORE, &(struct kshape_stat){}))

CALL(debugfs_stats, ON_DOCUMENTS, WHOLE, 4, read_debugfs("stats"))
CALL(debugfs_tables, ON_DOCUMENTS, WHOLE, 4, read_debugfs("tables"))
CALL(debugfs_chains, ON_DOCUMENTS, WHOLE, 4, read_debugfs("chains"))
CALL(debugfs_arrays, ON_DOCUMENTS, WHOLE, 4, read_debugfs("arrays"))
CALL(debugfs_shapes, ON_DOCUMENTS | ON_RECORDS, WHOLE, 4, read_debugfs("shapes"))
