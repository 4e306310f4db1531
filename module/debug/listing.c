// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The rows of each debugfs file.  Position 0 is the heading, which has no row to describe. */
#include "array/array.h"
#include "debug/listing.h"

#define ID_WIDTH 8

static bool seek_container(struct kshape_place *place, u64 *position,
			   bool (*wanted)(const struct kshape_container *container))
{
	unsigned long id;

	for (id = *position; !kshape_yield(); id++) {
		kshape_drop_container(place->store, place->container);
		place->container = kshape_container_next(place->store, &id);
		if (!place->container)
			break;
		if (wanted(place->container)) {
			*position = id;
			return true;
		}
	}
	return false;
}

static bool seek_table(struct kshape_place *place, u64 *position)
{
	return seek_container(place, position, kshape_is_map_or_set);
}

static bool describe_table(struct kshape_text *text, struct kshape_place *place, u64 id)
{
	struct kshape_table_info info = {};
	u32 type = KSHAPE_MAP;

	if (id) {
		kshape_map_info(kshape_as_map(place->container), &info);
		type = kshape_as_map(place->container)->serves;
	}
	kshape_report_number(&text->report, "id", ID_WIDTH, id);
	kshape_report_label(&text->report, "type", 7, kshape_type_name(type));
	kshape_describe_table(&text->report, &info);
	return true;
}

/* A chain's position is its table's id above its bucket. */
static bool seek_chain(struct kshape_place *place, u64 *position)
{
	u64 wanted = upper_32_bits(*position), id;

	for (id = wanted; seek_table(place, &id); id++) {
		u32 bucket = id == wanted ? lower_32_bits(*position) : 0;

		if (kshape_map_next_chain(kshape_as_map(place->container), &bucket)) {
			*position = id << 32 | bucket;
			return true;
		}
	}
	return false;
}

static bool describe_chain(struct kshape_text *text, struct kshape_place *place, u64 position)
{
	struct kshape_link links[KSHAPE_SHOWN_LINKS];
	u32 bucket = lower_32_bits(position);
	int count = 0;

	rcu_read_lock();
	if (position)
		count = kshape_map_chain(kshape_as_map(place->container), bucket, links,
					 ARRAY_SIZE(links));
	kshape_report_number(&text->report, "id", ID_WIDTH, upper_32_bits(position));
	kshape_describe_chain(&text->report, bucket, links, max(count, 0));
	rcu_read_unlock();
	return !position || count > 0;
}

static bool seek_array(struct kshape_place *place, u64 *position)
{
	return seek_container(place, position, kshape_is_array);
}

static bool describe_array(struct kshape_text *text, struct kshape_place *place, u64 id)
{
	struct kshape_array_info info = {};

	if (id)
		kshape_array_info(place->container, &info);
	kshape_report_number(&text->report, "id", ID_WIDTH, id);
	kshape_describe_array(&text->report, &info);
	return true;
}

/* A position cannot hold a path, but seq_file asks only for 1, the same row or the next. */
static bool seek_shape(struct kshape_place *place, u64 *position)
{
	if (*position == 1)
		place->path.depth = 0;
	else if (*position != place->path_position)
		kshape_shape_path_skip(&place->path);
	place->path_position = *position;
	kshape_shape_put(place->shape);
	place->shape = kshape_shape_seek(place->store, &place->path);
	return place->shape;
}

static bool describe_shape(struct kshape_text *text, struct kshape_place *place, u64 position)
{
	struct kshape_shape *shape = position ? place->shape : place->store->empty_shape;

	text->indent = 2 * shape->depth;
	kshape_describe_shape(&text->report, shape);
	return true;
}

static bool seek_site(struct kshape_place *place, u64 *position)
{
	unsigned long id = *position;
	bool found = xa_find(&place->store->sites, &id, ULONG_MAX, XA_PRESENT);

	*position = id;
	return found;
}

static bool describe_site(struct kshape_text *text, struct kshape_place *place, u64 id)
{
	struct kshape_site_info info = {};
	struct kshape_site *site;

	rcu_read_lock();
	site = id ? xa_load(&place->store->sites, id) : NULL;
	if (site)
		kshape_site_info(site, &info);
	kshape_report_number(&text->report, "id", ID_WIDTH, id);
	kshape_describe_site(&text->report, &info, site ? site->name : kshape_undefined());
	rcu_read_unlock();
	return site || !id;
}

static bool seek_function(struct kshape_place *place, u64 *position)
{
	unsigned long id = *position;

	kshape_function_put(place->function);
	place->function = kshape_function_next(place->store, &id);
	*position = id;
	return place->function;
}

static bool describe_function(struct kshape_text *text, struct kshape_place *place, u64 id)
{
	struct kshape_function_info info = {};

	if (id)
		kshape_function_info(place->function, &info);
	kshape_report_number(&text->report, "id", ID_WIDTH, id);
	kshape_describe_function_row(&text->report, &info,
				     id ? kshape_constant(place->function, KSHAPE_CONSTANT) :
					  kshape_undefined());
	return true;
}

static bool seek_event(struct kshape_place *place, u64 *position)
{
	return kshape_event_next(&place->store->log, position, &place->event);
}

static bool describe_event(struct kshape_text *text, struct kshape_place *place, u64 number)
{
	static const struct kshape_event blank = { "", "", { "" }, { "" } };

	kshape_describe_event(&text->report, number, number ? &place->event : &blank);
	return true;
}

const struct kshape_listing kshape_listings[KSHAPE_LISTINGS] = {
	{ "tables", seek_table, describe_table },
	{ "chains", seek_chain, describe_chain },
	{ "arrays", seek_array, describe_array },
	{ "shapes", seek_shape, describe_shape },
	{ "ics", seek_site, describe_site },
	{ "functions", seek_function, describe_function },
	{ "transitions", seek_event, describe_event },
};
