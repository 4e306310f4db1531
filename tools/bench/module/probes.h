/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The survey of the exported API: API_ROW(name, scenes, limit, what to do with a key of the scene).
 * Each leaves the scene as large as it was, so that it can be repeated.  Whoever includes this
 * defines API_ROW().  Queries are left to libkshape's calls, which add nothing to them.
 */
API_ROW(get, ON_TABLES | ON_SETS | ON_ARRAYS, LIMIT_READ, found(kshape_get(p->root, key)))
API_ROW(map_get, ON_MAPS | ON_ODD_MAPS | ON_CACHES, LIMIT_READ, found(kshape_map_get(p->root, key)))
API_ROW(get_deep, ON_DEEP, LIMIT_READ, descend(p))
API_ROW(set, ON_TABLES | ON_ARRAYS, LIMIT_UPDATE, kshape_set(p->root, key, p->value))
API_ROW(set_nowait, ON_MAPS | ON_OBJECTS, LIMIT_UPDATE, kshape_set_nowait(p->root, key, p->value))
API_ROW(fill, ON_MAPS | ON_ODD_MAPS | ON_TEXTS | ON_CACHES, LIMIT_INSERT,
	(p->step % p->size ? 0 : kshape_clear(p->root)) ?: kshape_set(p->root, key, p->value))
API_ROW(fill_set, ON_SETS, LIMIT_INSERT,
	(p->step % p->size ? 0 : kshape_clear(p->root)) ?: kshape_push(p->root, key))
API_ROW(fill_object, ON_OBJECTS, LIMIT_INSERT, fill_object(p, key))
API_ROW(delete_insert, ON_TABLES, LIMIT_INSERT,
	kshape_delete(p->root, key) ?: kshape_set(p->root, key, p->value))
API_ROW(delete_insert_nowait, ON_ONE, LIMIT_INSERT,
	kshape_delete_nowait(p->root, key) ?: kshape_set_nowait(p->root, key, p->value))
API_ROW(walk, ON_MAPS | ON_ODD_MAPS | ON_OBJECTS | ON_ARRAYS, LIMIT_COPY, walk(p))

API_ROW(add, ON_COUNTS, LIMIT_UPDATE, kshape_add(p->root, key, kshape_int(1), NULL))
API_ROW(add_nowait, ON_MAPS | ON_OBJECTS, LIMIT_UPDATE,
	kshape_add_nowait(p->root, key, kshape_int(1), NULL))
API_ROW(set_if, ON_MAPS | ON_TEXTS | ON_OBJECTS, LIMIT_UPDATE,
	kshape_set_if(p->root, key, p->value, p->value))
API_ROW(exchange, ON_MAPS | ON_TEXTS | ON_OBJECTS | ON_ARRAYS, LIMIT_UPDATE,
	kshape_exchange(p->root, key, p->value, &p->taken.value) ?: put_taken(p))
API_ROW(take_insert, ON_MAPS | ON_ODD_MAPS | ON_OBJECTS, LIMIT_INSERT,
	kshape_take_oldest(p->root, &p->taken) ?:
	kshape_set(p->root, p->taken.key, p->taken.value) ?: put_taken(p))
API_ROW(move_to_end, ON_MAPS | ON_ODD_MAPS | ON_CACHES, LIMIT_UPDATE,
	kshape_move_to_end(p->root, key))
API_ROW(evict, ON_CACHES, LIMIT_INSERT, kshape_set(p->root, kshape_int(p->step), p->value))

API_ROW(new_map, ON_ONE, LIMIT_ALLOC, put(kshape_new(p->store, KSHAPE_MAP)))
API_ROW(new_array, ON_ONE, LIMIT_ALLOC, put(kshape_new(p->store, KSHAPE_ARRAY)))
API_ROW(new_object, ON_ONE, LIMIT_ALLOC, put(kshape_new(p->store, KSHAPE_OBJECT)))
API_ROW(new_record, ON_ONE, LIMIT_ALLOC, put(kshape_object_new(p->store, NULL, p->record, FIELDS)))
API_ROW(new_child, ON_ONE, LIMIT_ALLOC, put(kshape_object_new(p->store, p->object, NULL, 0)))
API_ROW(new_typed, ON_ONE, LIMIT_ALLOC, put(kshape_typed_array_new(p->store, KSHAPE_INT32, 8)))
API_ROW(new_weak_entry, ON_ONE, LIMIT_ALLOC, add_weak_entry(p))
API_ROW(new_shape, ON_ONE, LIMIT_ALLOC, make_shape(p))

API_ROW(own, ON_OBJECTS, LIMIT_READ, kshape_object_own(p->root, key, &p->taken.value))
API_ROW(inherited, ON_OBJECTS, LIMIT_READ, found(kshape_get(p->object, key)))
API_ROW(site_get_key, ON_OBJECTS, LIMIT_READ, found(kshape_site_get_key(p->site, p->root, key)))
API_ROW(site_set_key, ON_OBJECTS, LIMIT_UPDATE,
	kshape_site_set_key(p->site, p->root, key, p->value))
API_ROW(site_set, ON_ONE, LIMIT_UPDATE, kshape_site_set(p->named_site, p->object, p->value))
API_ROW(define, ON_OBJECTS, LIMIT_UPDATE, kshape_object_define(p->root, key, p->value, 0))
API_ROW(add_delete_last, ON_OBJECTS, LIMIT_INSERT,
	kshape_set(p->root, kshape_text("_"), p->value) ?: kshape_delete(p->root, kshape_text("_")))
API_ROW(set_prototype, ON_OBJECTS, LIMIT_ALLOC,
	kshape_object_set_prototype(p->object, p->step & 1 ? p->root : NULL))
API_ROW(keys, ON_OBJECTS, LIMIT_COPY, put(kshape_object_keys(p->root)))

API_ROW(at, ON_ARRAYS, LIMIT_READ, found(kshape_array_at(p->root, key.bits)))
API_ROW(push_pop, ON_ARRAYS, LIMIT_INSERT,
	kshape_push(p->root, p->value) ?: kshape_array_pop(p->root, &p->taken.value) ?:
	put_taken(p))
API_ROW(push_shift, ON_ARRAYS, LIMIT_INSERT,
	kshape_push(p->root, p->value) ?: kshape_array_shift(p->root, &p->taken.value) ?:
	put_taken(p))
API_ROW(unshift_pop, ON_ARRAYS, LIMIT_INSERT,
	kshape_array_unshift(p->root, &p->value, 1) ?:
	kshape_array_pop(p->root, &p->taken.value) ?: put_taken(p))
API_ROW(set_length, ON_ARRAYS, LIMIT_INSERT,
	kshape_array_set_length(p->root, p->size + 1) ?: kshape_array_set_length(p->root, p->size))
API_ROW(get_range, ON_ARRAYS, LIMIT_READ,
	min(0, kshape_array_get_range(p->root, range_at(key), p->read, SURVEY_SEVERAL)))
API_ROW(set_range, ON_ARRAYS, LIMIT_INSERT,
	kshape_array_set_range(p->root, range_at(key), p->values, SURVEY_SEVERAL))
API_ROW(splice, ON_ARRAYS, LIMIT_COPY,
	kshape_array_splice(p->root, p->size / 2, p->step & 1, &p->value, ~p->step & 1, NULL))
API_ROW(array_fill, ON_ARRAYS, LIMIT_COPY, kshape_array_fill(p->root, p->value, 0, S64_MAX))
API_ROW(includes, ON_ARRAYS, LIMIT_COPY, kshape_array_includes(p->root, p->other, 0))
API_ROW(slice, ON_ARRAYS | ON_RECORDS, LIMIT_COPY, put(kshape_array_slice(p->root, 0, S64_MAX)))
API_ROW(concat, ON_ARRAYS, LIMIT_COPY, put(kshape_array_concat(p->root, p->root)))
API_ROW(from, ON_ARRAYS | ON_SETS | ON_MAPS, LIMIT_COPY, put(kshape_array_from(p->root)))
