/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Objects with prototypes and attributes, and counts of what a store holds. */
#ifndef KSHAPE_TEST_LINEAGE_H
#define KSHAPE_TEST_LINEAGE_H

#include <kshape/object.h>
#include <kshape/site.h>

#include "letters.h"

#define FIXED		(KSHAPE_NONWRITABLE | KSHAPE_NONCONFIGURABLE)
#define ATTRIBUTE_SETS	8

/* For an object that the test's end is to give up. */
struct kshape_container *kept(struct kunit *test, struct kshape_container *container);

struct kshape_container *new_heir(struct kunit *test, struct kshape_container *prototype,
				  const char *names);
/* Return: The last of @count objects that each hold the one before, for kshape_put(). */
struct kshape_container *new_chain(struct kunit *test, struct kshape_container *first, u32 count);
void must_inherit(struct kunit *test, struct kshape_container *object,
		  struct kshape_container *prototype);
void must_define(struct kunit *test, struct kshape_container *object, struct kshape_value name,
		 struct kshape_value value, unsigned int attributes);
void make_dictionary(struct kunit *test, struct kshape_container *object);

/* Each is one read section. */
int attributes_of(struct kshape_container *object, struct kshape_value name);
int representation_of(struct kshape_container *object, struct kshape_value name);
struct kshape_container *prototype_of(struct kshape_container *object);
struct kshape_value cached(struct kshape_site *site, struct kshape_container *object);
struct kshape_value cached_key(struct kshape_site *site, struct kshape_container *container,
			       struct kshape_value key);

/* Parameters that run a case on objects with shapes, then on dictionaries. */
const void *modes_gen_params(const void *prev, char *desc);
struct kshape_container *new_in_mode(struct kunit *test, const char *names);

/* Containers in the test's store besides its root: now, or once all garbage is freed. */
u64 population(struct kunit *test);
u64 settled_population(struct kunit *test);
/* Return: Whether the population falls to @count, with nothing done to help it. */
bool dwindles_to(struct kunit *test, u64 count);

#endif
