/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The survey of the exported API: PROBE(name, scenes, limit, what to do with a key of the scene).
 * Each leaves the scene as large as it was, so that it can be repeated.  Whoever includes this
 * defines PROBE().  Queries are left to libkshape's calls, which add nothing to them.
 */
PROBE(get, ON_TABLES | ON_SETS | ON_ARRAYS, LIMIT_READ, found(kshape_get(p->root, key)))
PROBE(map_get, ON_MAPS | ON_ODD_MAPS | ON_CACHES, LIMIT_READ, found(kshape_map_get(p->root, key)))
PROBE(get_deep, ON_DEEP, LIMIT_READ, descend(p))
PROBE(set, ON_TABLES | ON_ARRAYS, LIMIT_UPDATE, kshape_set(p->root, key, p->value))
PROBE(set_nowait, ON_MAPS | ON_OBJECTS, LIMIT_UPDATE, kshape_set_nowait(p->root, key, p->value))
PROBE(fill, ON_MAPS | ON_ODD_MAPS | ON_TEXTS | ON_CACHES, LIMIT_INSERT,
      (p->step % p->size ? 0 : kshape_clear(p->root)) ?: kshape_set(p->root, key, p->value))
PROBE(fill_set, ON_SETS, LIMIT_INSERT,
      (p->step % p->size ? 0 : kshape_clear(p->root)) ?: kshape_push(p->root, key))
PROBE(fill_object, ON_OBJECTS, LIMIT_INSERT, fill_object(p, key))
PROBE(delete_insert, ON_TABLES, LIMIT_INSERT,
      kshape_delete(p->root, key) ?: kshape_set(p->root, key, p->value))
PROBE(delete_insert_nowait, ON_ONE, LIMIT_INSERT,
      kshape_delete_nowait(p->root, key) ?: kshape_set_nowait(p->root, key, p->value))
PROBE(walk, ON_MAPS | ON_ODD_MAPS | ON_OBJECTS | ON_ARRAYS, LIMIT_COPY, walk(p))

PROBE(add, ON_COUNTS, LIMIT_UPDATE, kshape_add(p->root, key, kshape_int(1), NULL))
PROBE(add_nowait, ON_MAPS | ON_OBJECTS, LIMIT_UPDATE,
      kshape_add_nowait(p->root, key, kshape_int(1), NULL))
PROBE(set_if, ON_MAPS | ON_TEXTS | ON_OBJECTS, LIMIT_UPDATE,
      kshape_set_if(p->root, key, p->value, p->value))
PROBE(exchange, ON_MAPS | ON_TEXTS | ON_OBJECTS | ON_ARRAYS, LIMIT_UPDATE,
      kshape_exchange(p->root, key, p->value, &p->taken.value) ?: put_taken(p))
PROBE(take_insert, ON_MAPS | ON_ODD_MAPS | ON_OBJECTS, LIMIT_INSERT,
      kshape_take_oldest(p->root, &p->taken) ?:
      kshape_set(p->root, p->taken.key, p->taken.value) ?: put_taken(p))
PROBE(move_to_end, ON_MAPS | ON_ODD_MAPS | ON_CACHES, LIMIT_UPDATE,
      kshape_move_to_end(p->root, key))
PROBE(evict, ON_CACHES, LIMIT_INSERT, kshape_set(p->root, kshape_int(p->step), p->value))

PROBE(new_map, ON_ONE, LIMIT_ALLOC, put(kshape_new(p->store, KSHAPE_MAP)))
PROBE(new_array, ON_ONE, LIMIT_ALLOC, put(kshape_new(p->store, KSHAPE_ARRAY)))
PROBE(new_object, ON_ONE, LIMIT_ALLOC, put(kshape_new(p->store, KSHAPE_OBJECT)))
PROBE(new_record, ON_ONE, LIMIT_ALLOC, put(kshape_object_new(p->store, NULL, p->record, FIELDS)))
PROBE(new_child, ON_ONE, LIMIT_ALLOC, put(kshape_object_new(p->store, p->object, NULL, 0)))
PROBE(new_typed, ON_ONE, LIMIT_ALLOC, put(kshape_typed_array_new(p->store, KSHAPE_INT32, 8)))
PROBE(new_weak_entry, ON_ONE, LIMIT_ALLOC, add_weak_entry(p))
PROBE(new_shape, ON_ONE, LIMIT_ALLOC, make_shape(p))

PROBE(own, ON_OBJECTS, LIMIT_READ, kshape_object_own(p->root, key, &p->taken.value))
PROBE(inherited, ON_OBJECTS, LIMIT_READ, found(kshape_get(p->object, key)))
PROBE(site_get_key, ON_OBJECTS, LIMIT_READ, found(kshape_site_get_key(p->site, p->root, key)))
PROBE(site_set_key, ON_OBJECTS, LIMIT_UPDATE, kshape_site_set_key(p->site, p->root, key, p->value))
PROBE(site_set, ON_ONE, LIMIT_UPDATE, kshape_site_set(p->named_site, p->object, p->value))
PROBE(define, ON_OBJECTS, LIMIT_UPDATE, kshape_object_define(p->root, key, p->value, 0))
PROBE(add_delete_last, ON_OBJECTS, LIMIT_INSERT,
      kshape_set(p->root, kshape_text("_"), p->value) ?: kshape_delete(p->root, kshape_text("_")))
PROBE(set_prototype, ON_OBJECTS, LIMIT_ALLOC,
      kshape_object_set_prototype(p->object, p->step & 1 ? p->root : NULL))
PROBE(keys, ON_OBJECTS, LIMIT_COPY, put(kshape_object_keys(p->root)))

PROBE(at, ON_ARRAYS, LIMIT_READ, found(kshape_array_at(p->root, key.bits)))
PROBE(push_pop, ON_ARRAYS, LIMIT_INSERT,
      kshape_push(p->root, p->value) ?: kshape_array_pop(p->root, &p->taken.value) ?: put_taken(p))
PROBE(push_shift, ON_ARRAYS, LIMIT_INSERT, kshape_push(p->root, p->value) ?:
      kshape_array_shift(p->root, &p->taken.value) ?: put_taken(p))
PROBE(unshift_pop, ON_ARRAYS, LIMIT_INSERT, kshape_array_unshift(p->root, &p->value, 1) ?:
      kshape_array_pop(p->root, &p->taken.value) ?: put_taken(p))
PROBE(set_length, ON_ARRAYS, LIMIT_INSERT,
      kshape_array_set_length(p->root, p->size + 1) ?: kshape_array_set_length(p->root, p->size))
PROBE(get_range, ON_ARRAYS, LIMIT_READ,
      min(0, kshape_array_get_range(p->root, key.bits & -SURVEY_SEVERAL, p->read, SURVEY_SEVERAL)))
PROBE(set_range, ON_ARRAYS, LIMIT_INSERT,
      kshape_array_set_range(p->root, key.bits & -SURVEY_SEVERAL, p->values, SURVEY_SEVERAL))
PROBE(splice, ON_ARRAYS, LIMIT_COPY,
      kshape_array_splice(p->root, p->size / 2, p->step & 1, &p->value, ~p->step & 1, NULL))
PROBE(array_fill, ON_ARRAYS, LIMIT_COPY, kshape_array_fill(p->root, p->value, 0, S64_MAX))
PROBE(includes, ON_ARRAYS, LIMIT_COPY, kshape_array_includes(p->root, p->other, 0))
PROBE(slice, ON_ARRAYS | ON_RECORDS, LIMIT_COPY, put(kshape_array_slice(p->root, 0, S64_MAX)))
PROBE(concat, ON_ARRAYS, LIMIT_COPY, put(kshape_array_concat(p->root, p->root)))
PROBE(from, ON_ARRAYS | ON_SETS | ON_MAPS, LIMIT_COPY, put(kshape_array_from(p->root)))
