/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the two halves of the survey share.  The program builds a scene, in a store of this name. */
#ifndef BENCH_SURVEY_PROTOCOL_H
#define BENCH_SURVEY_PROTOCOL_H

#define SURVEY_STORE		"kshape-survey"
#define SURVEY_VALUE_BYTES	4096
#define SURVEY_DEPTH		100
#define SURVEY_COPY_MAX		(4 << 20)
/* Keys or values that one call takes, where it takes several. */
#define SURVEY_SEVERAL		8

/* What a scene's root is.  An operation names the kinds that it is tried on. */
enum scene_kind {
	ON_ONE		= 1 << 0,	/* the one for operations that need none */
	ON_MAPS		= 1 << 1,	/* of integers, by integers */
	ON_ODD_MAPS	= 1 << 2,	/* with other keys or another past */
	ON_TEXTS	= 1 << 3,	/* a Map of long strings */
	ON_SETS		= 1 << 4,
	ON_CACHES	= 1 << 5,
	ON_OBJECTS	= 1 << 6,
	ON_ARRAYS	= 1 << 7,
	ON_RECORDS	= 1 << 8,
	ON_DOCUMENTS	= 1 << 9,
	ON_DEEP		= 1 << 10,	/* objects in objects, each under the name "a" */

	ON_COUNTS	= ON_MAPS | ON_ODD_MAPS | ON_OBJECTS,
	ON_TABLES	= ON_COUNTS | ON_TEXTS | ON_CACHES,
	ON_DATA		= ON_MAPS | ON_TEXTS | ON_OBJECTS | ON_ARRAYS | ON_RECORDS | ON_DOCUMENTS,
};

/* What an exported function is measured against. */
enum survey_limit {
	LIMIT_READ,	/* a lookup in rhashtable, or a load from an XArray */
	LIMIT_UPDATE,	/* the same, but the operation writes */
	LIMIT_INSERT,	/* an insertion there */
	LIMIT_ALLOC,	/* a small allocation */
	LIMIT_COPY,	/* a fresh copy of a word for each element */
};

#endif
