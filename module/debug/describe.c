// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "debug/describe.h"
#include "table/rehash.h"

/* Chains in the description of one value.  debugfs lists them all. */
#define SHOWN_CHAINS	16
#define SHOWN_CACHES	16

static const char *integrity_name(u32 integrity)
{
	static const char *const names[] = { "extensible", "nonextensible", "sealed", "frozen" };

	return names[integrity];
}

void kshape_describe_stat(struct kshape_report *report, const struct kshape_stat *stat)
{
	char mode[8];

	snprintf(mode, sizeof(mode), "%04o", stat->mode);
	kshape_report_number(report, "id", 0, stat->id);
	kshape_report_number(report, "uid", 0, stat->uid);
	kshape_report_number(report, "gid", 0, stat->gid);
	kshape_report_label(report, "mode", 0, mode);
	kshape_report_label(report, "root", 0, kshape_type_name(stat->root_type));
	kshape_report_number(report, "max_bytes", 0, stat->max_bytes);
	kshape_report_number(report, "bytes", 0, stat->bytes);
	kshape_report_number(report, "maps", 0, stat->maps);
	kshape_report_number(report, "sets", 0, stat->sets);
	kshape_report_number(report, "arrays", 0, stat->arrays);
	kshape_report_number(report, "objects", 0, stat->objects);
	kshape_report_number(report, "shapes", 0, stat->shapes);
	kshape_report_number(report, "refused", 0, stat->refused);
	kshape_report_number(report, "evictions", 0, stat->evictions);
	kshape_report_number(report, "expirations", 0, stat->expirations);
	kshape_report_number(report, "undelivered", 0, stat->undelivered);
	kshape_report_number(report, "protectors", 0, stat->protectors);
}

void kshape_describe_table(struct kshape_report *report, const struct kshape_table_info *info)
{
	unsigned int i;

	kshape_report_label(report, "form", 5, info->small ? "small" : "large");
	kshape_report_label(report, "hash", 8, info->siphash ? "siphash" : "multiply");
	kshape_report_number(report, "capacity", 8, info->capacity);
	kshape_report_number(report, "live", 8, info->live);
	kshape_report_number(report, "holes", 8, info->holes);
	kshape_report_number(report, "buckets", 8, info->buckets);
	kshape_report_number(report, "longest", 7, info->longest);
	kshape_report_group(report, "rehashes");
	for (i = 0; i < KSHAPE_REHASH_CAUSES; i++)
		kshape_report_number(report, kshape_rehash_cause_name(i), 5, info->rehashes[i]);
	kshape_report_close(report);
	kshape_report_list(report, "chain_lengths", 0);
	for (i = 0; i <= min(info->longest, KSHAPE_CHAIN_CLASSES - 1U); i++)
		kshape_report_number(report, NULL, 0, info->chains[i]);
	kshape_report_close(report);
}

void kshape_describe_chain(struct kshape_report *report, u32 bucket,
			   const struct kshape_link *links, unsigned int count)
{
	unsigned int i;

	kshape_report_number(report, "bucket", 8, bucket);
	kshape_report_list(report, "indices", 20);
	for (i = 0; i < count; i++)
		kshape_report_number(report, NULL, 0, links[i].index);
	kshape_report_close(report);
	kshape_report_list(report, "keys", 0);
	for (i = 0; i < count; i++)
		kshape_report_key(report, NULL, links[i].key);
	kshape_report_close(report);
}

void kshape_describe_array(struct kshape_report *report, const struct kshape_array_info *info)
{
	kshape_report_label(report, "kind", 20, kshape_kind_name(info->kind));
	kshape_report_number(report, "length", 10, info->length);
	kshape_report_number(report, "capacity", 10, info->capacity);
	kshape_report_number(report, "holes", 10, info->holes);
	kshape_report_label(report, "integrity", 13, integrity_name(info->integrity));
	kshape_report_label(report, "was", 15,
			    info->cause ? kshape_kind_name(info->previous_kind) : "-");
	kshape_report_label(report, "cause", 0, info->cause ?: "-");
}

/* What leads to @shape from its parent.  Attributes read as "wec" when none is taken away. */
static void describe_property(struct kshape_report *report, const struct kshape_shape *shape)
{
	u8 attributes = shape->edge.attributes;
	char label[32];

	if (shape->edge.name.type != KSHAPE_STRING) {
		snprintf(label, sizeof(label), "prototype#%u", shape->prototype_id);
		kshape_report_value(report, "offset", 6, kshape_text("-"));
		kshape_report_label(report, "attributes", 10, "-");
		kshape_report_label(report, "representation", 14, "-");
		kshape_report_label(report, "name", 0,
				    !shape->parent ? "{}" :
				    shape->closed  ? "nonextensible" :
						     label);
		return;
	}
	snprintf(label, sizeof(label), "%c%c%c", attributes & KSHAPE_NONWRITABLE ? '-' : 'w',
		 attributes & KSHAPE_NONENUMERABLE ? '-' : 'e',
		 attributes & KSHAPE_NONCONFIGURABLE ? '-' : 'c');
	kshape_report_number(report, "offset", 6, shape->count - 1);
	kshape_report_label(report, "attributes", 10, label);
	kshape_report_label(report, "representation", 14,
			    kshape_representation_name(READ_ONCE(shape->representation)));
	kshape_report_key(report, "name", shape->edge.name);
}

/* One row of the shape tree.  The caller holds @shape. */
void kshape_describe_shape(struct kshape_report *report, struct kshape_shape *shape)
{
	kshape_report_number(report, "shape", 8, shape->layout.shape_id);
	kshape_report_number(report, "parent", 8,
			     shape->parent ? shape->parent->layout.shape_id : 0);
	kshape_report_number(report, "objects", 9, kshape_shape_objects(shape));
	describe_property(report, shape);
}

void kshape_describe_site(struct kshape_report *report, const struct kshape_site_info *info,
			  struct kshape_value name)
{
	unsigned int i;

	kshape_report_label(report, "state", 13, kshape_site_state_name(info->state));
	kshape_report_list(report, "shapes", 16);
	for (i = 0; i < info->count; i++)
		kshape_report_number(report, NULL, 0, info->shapes[i]);
	kshape_report_close(report);
	kshape_report_number(report, "hits", 12, info->hits);
	kshape_report_number(report, "misses", 12, info->misses);
	kshape_report_label(report, "last_miss", 19, kshape_miss_name(info->last_miss));
	if (kshape_is_absent(name))
		kshape_report_label(report, "name", 0, "[key]");
	else
		kshape_report_key(report, "name", name);
}

static void report_state(struct kshape_report *report, const char *name, struct kshape_state state)
{
	char label[KSHAPE_STATE_TEXT];

	kshape_state_text(label, state);
	kshape_report_label(report, name, 15, label);
}

void kshape_describe_event(struct kshape_report *report, u64 number,
			   const struct kshape_event *event)
{
	kshape_report_number(report, "event", 8, number);
	kshape_report_label(report, "subject", 7, event->subject);
	kshape_report_number(report, "id", 8, event->id);
	report_state(report, "from", event->from);
	report_state(report, "to", event->to);
	kshape_report_label(report, "cause", 14, event->cause);
	if (event->has_key)
		kshape_report_text(report, "key", event->key, sizeof(event->key), event->key_len);
	else
		kshape_report_label(report, "key", 0, "-");
}

static void describe_map(struct kshape_report *report, struct kshape_map *map, unsigned int with)
{
	struct kshape_link links[KSHAPE_SHOWN_LINKS];
	struct kshape_table_info info;
	u32 bucket = 0, shown;

	kshape_map_info(map, &info);
	kshape_report_group(report, "table");
	if (map->serves == KSHAPE_OBJECT)
		kshape_report_number(report, "id", 0, kshape_id(&map->container));
	kshape_describe_table(report, &info);
	kshape_report_close(report);
	if (with & KSHAPE_WITH_DETAIL)
		kshape_detail_table(report, map, &info);
	if (!(with & KSHAPE_WITH_CHAINS))
		return;

	kshape_report_list(report, "chains", 0);
	for (shown = 0; shown < SHOWN_CHAINS && kshape_map_next_chain(map, &bucket); shown++) {
		int count;

		rcu_read_lock();
		count = kshape_map_chain(map, bucket, links, ARRAY_SIZE(links));
		kshape_report_group(report, NULL);
		kshape_describe_chain(report, bucket++, links, max(count, 0));
		kshape_report_close(report);
		rcu_read_unlock();
	}
	kshape_report_close(report);
}

/* As in {x: smi, y: double}, cut short if it is long. */
static void describe_fields(struct kshape_report *report, const struct kshape_shape *shape)
{
	char text[256] = "{";
	u32 offset, len = 1;

	for (offset = 0; offset < shape->count && len < sizeof(text) - 64; offset++) {
		const struct kshape_shape *owner = kshape_owner(shape, offset);
		u32 kept = min(owner->edge.name.len, 32U);

		memcpy(text + len, kshape_bytes(&owner->edge.name), kept);
		len += kept;
		len += scnprintf(text + len, sizeof(text) - len, "%s: %s%s",
				 kept < owner->edge.name.len ? KSHAPE_ELLIPSIS : "",
				 kshape_representation_name(READ_ONCE(owner->representation)),
				 offset + 1 < shape->count ? ", " : "");
	}
	len += scnprintf(text + len, sizeof(text) - len, "%s}",
			 offset < shape->count ? KSHAPE_ELLIPSIS : "");
	report->write(report,
		      &(struct kshape_field){ "fields", kshape_string(text, len), 0, true });
}

static void describe_slots(struct kshape_report *report, struct kshape_object *object,
			   struct kshape_view view)
{
	u32 offset;

	kshape_report_number(report, "shape", 0, view.shape->layout.shape_id);
	describe_fields(report, view.shape);
	kshape_report_number(report, "slots", 0, kshape_view_capacity(object, view));
	kshape_report_value(report, "in_object", 0, kshape_bool(!view.body));
	kshape_report_list(report, "properties", 0);
	for (offset = 0; offset < view.shape->count; offset++) {
		const struct kshape_shape *owner = kshape_owner(view.shape, offset);

		kshape_report_group(report, NULL);
		kshape_report_number(report, "shape", 0, owner->layout.shape_id);
		describe_property(report, owner);
		kshape_report_close(report);
	}
	kshape_report_close(report);
}

static bool knows(const struct kshape_site_info *info, u64 shape_id)
{
	unsigned int i;

	for (i = 0; i < info->count; i++)
		if (info->shapes[i] == shape_id)
			return true;
	return false;
}

/* The first few inline caches that have met a shape. */
static void describe_caches(struct kshape_report *report, struct kshape_store *store, u64 shape_id)
{
	struct kshape_site_info info;
	struct kshape_site *site;
	unsigned long id = 0;
	u32 shown = 0;

	kshape_report_list(report, "caches", 0);
	do {
		rcu_read_lock();
		site = xa_find_after(&store->sites, &id, ULONG_MAX, XA_PRESENT);
		if (site)
			kshape_site_info(site, &info);
		if (site && knows(&info, shape_id)) {
			kshape_report_group(report, NULL);
			kshape_report_number(report, "id", 0, id);
			kshape_describe_site(report, &info, site->name);
			kshape_report_close(report);
			shown++;
		}
		rcu_read_unlock();
	} while (site && shown < SHOWN_CACHES && !kshape_yield());
	kshape_report_close(report);
}

/* Return: Whether it has a shape. */
static bool describe_object(struct kshape_report *report, struct kshape_store *store,
			    struct kshape_object *object, unsigned int with)
{
	int integrity = kshape_object_integrity(object);
	struct kshape_container *prototype;
	struct kshape_view view;
	u64 shape_id = 0;

	rcu_read_lock();
	view = kshape_object_view(object);
	prototype = kshape_view_prototype(view);
	kshape_report_label(report, "mode", 0, view.shape ? "fast" : "dictionary");
	kshape_report_label(report, "integrity", 0, integrity_name(max(integrity, 0)));
	if (prototype)
		kshape_report_number(report, "prototype", 0, kshape_id(prototype));
	if (view.shape) {
		describe_slots(report, object, view);
		shape_id = view.shape->layout.shape_id;
	}
	rcu_read_unlock();
	if (shape_id)
		describe_caches(report, store, shape_id);
	else
		describe_map(report, view.body->dictionary->values, with);
	return shape_id;
}

/*
 * Write the fields of a group that the caller opens and closes.  It holds what lends @value.
 * May sleep.  Return: 1 for an object with a shape, 0 for any other value, or an error.
 */
int kshape_describe_value(struct kshape_report *report, struct kshape_store *store,
			  struct kshape_value value, unsigned int with)
{
	bool for_writer = with & KSHAPE_WITH_CHAINS;
	struct kshape_container *container = kshape_to_container(value);
	struct kshape_array_info array;
	int err = container ? kshape_container_list_for(store, container, for_writer) : 0;

	if (err)
		return err;
	kshape_report_label(report, "type", 0, kshape_type_name(value.type));
	if (container)
		kshape_report_number(report, "id", 0, kshape_id(container));

	if (value.type == KSHAPE_OBJECT)
		return describe_object(report, store, kshape_as_object(container), with);
	if (value.type == KSHAPE_STRING) {
		kshape_report_number(report, "length", 0, value.len);
	} else if (container && kshape_is_map_or_set(container)) {
		describe_map(report, kshape_as_map(container), with);
	} else if (container && !kshape_array_info(container, &array)) {
		kshape_describe_array(report, &array);
		if (with & KSHAPE_WITH_DETAIL)
			kshape_detail_array(report, container, &array);
	}
	return 0;
}
