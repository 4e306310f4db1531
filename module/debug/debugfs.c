// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * kshape/STORE/ in debugfs.  Removing a file waits for its running calls, and a
 * store is unlisted before it is freed, so they may use the store freely.
 */
#include <linux/debugfs.h>
#include <linux/module.h>

#include "debug/debugfs.h"
#include "debug/listing.h"

struct reader {
	const struct kshape_listing *listing;
	struct kshape_place place;
	u64 position;
};

static struct dentry *debugfs_root;

static void *listing_start(struct seq_file *seq, loff_t *position)
{
	struct reader *reader = seq->private;

	reader->position = *position;
	if (reader->position && !reader->listing->seek(&reader->place, &reader->position))
		return NULL;
	*position = reader->position;
	return reader;
}

static void *listing_next(struct seq_file *seq, void *row, loff_t *position)
{
	++*position;
	return listing_start(seq, position);
}

static void listing_stop(struct seq_file *seq, void *row)
{
	struct kshape_place *place = &((struct reader *)seq->private)->place;

	kshape_drop_container(place->store, place->container);
	kshape_shape_put(place->shape);
	kshape_function_put(place->function);
	place->function = NULL;
	place->container = NULL;
	place->shape = NULL;
}

static int listing_show(struct seq_file *seq, void *row)
{
	struct reader *reader = row;
	struct kshape_text text;

	kshape_text_begin(&text, seq, reader->position ? KSHAPE_TEXT_ROW : KSHAPE_TEXT_HEADING);
	if (!reader->listing->describe(&text, &reader->place, reader->position))
		return SEQ_SKIP;
	kshape_text_end(&text);
	return 0;
}

static const struct seq_operations listing_ops = {
	.start = listing_start,
	.next = listing_next,
	.stop = listing_stop,
	.show = listing_show,
};

static int listing_open(struct inode *inode, struct file *file)
{
	struct reader *reader = __seq_open_private(file, &listing_ops, sizeof(*reader));
	unsigned int i;

	if (!reader)
		return -ENOMEM;
	reader->place.store = inode->i_private;
	for (i = 0; i < KSHAPE_LISTINGS; i++)
		if (!strcmp(kshape_listings[i].name, file->f_path.dentry->d_name.name))
			reader->listing = &kshape_listings[i];
	return 0;
}

static const struct file_operations listing_fops = {
	.owner = THIS_MODULE,
	.open = listing_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = seq_release_private,
};

static int stats_show(struct seq_file *seq, void *unused)
{
	struct kshape_stat stat;
	struct kshape_text text;

	kshape_store_stat(seq->private, &stat);
	kshape_text_begin(&text, seq, KSHAPE_TEXT_LINES);
	kshape_describe_stat(&text.report, &stat);
	kshape_text_end(&text);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(stats);

static void add_store(struct kshape_store *store)
{
	char number[12];
	unsigned int i;

	snprintf(number, sizeof(number), "%u", store->id);
	store->debugfs = debugfs_create_dir(store->name[0] ? store->name : number, debugfs_root);
	debugfs_create_file("stats", 0400, store->debugfs, store, &stats_fops);
	for (i = 0; i < KSHAPE_LISTINGS; i++)
		debugfs_create_file(kshape_listings[i].name, 0400, store->debugfs, store,
				    &listing_fops);
}

static void remove_store(struct kshape_store *store)
{
	debugfs_remove(store->debugfs);
}

const struct kshape_store_watcher kshape_debugfs_watcher = {
	.listed = add_store,
	.unlisted = remove_store,
};

void kshape_debugfs_init(void)
{
	debugfs_root = debugfs_create_dir("kshape", NULL);
}

void kshape_debugfs_exit(void)
{
	debugfs_remove(debugfs_root);
}
