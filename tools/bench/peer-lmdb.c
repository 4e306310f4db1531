// SPDX-License-Identifier: GPL-2.0 OR MIT
/* LMDB at its quickest: integer keys, no locks, and one transaction and cursor for all reads. */
#include <err.h>
#include <lmdb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system.h"
#include "table.h"

#define ENTRY_BYTES_MAX	128
#define FILE_BYTES_MIN	(1 << 20)

struct lmdb {
	struct MDB_env *file;
	struct MDB_txn *transaction;
	struct MDB_cursor *cursor;
	MDB_dbi table;
	bool filling;
};

static void check(int status)
{
	if (status)
		errx(1, "LMDB: %s", mdb_strerror(status));
}

static void *create(size_t size)
{
	struct lmdb *lmdb = resize(NULL, 1, sizeof(*lmdb));
	char *path = scratch_path("lmdb");

	*lmdb = (struct lmdb){ .filling = true };
	check(mdb_env_create(&lmdb->file));
	check(mdb_env_set_mapsize(lmdb->file, FILE_BYTES_MIN + size * ENTRY_BYTES_MAX));
	check(mdb_env_open(lmdb->file, path, MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC | MDB_WRITEMAP,
			   0600));
	unlink(path);
	free(path);
	check(mdb_txn_begin(lmdb->file, NULL, 0, &lmdb->transaction));
	check(mdb_dbi_open(lmdb->transaction, NULL, MDB_INTEGERKEY, &lmdb->table));
	return lmdb;
}

static void destroy(void *state)
{
	struct lmdb *lmdb = state;

	mdb_cursor_close(lmdb->cursor);
	mdb_txn_abort(lmdb->transaction);
	mdb_env_close(lmdb->file);
	free(lmdb);
}

static void add(void *state, const uint64_t *keys, size_t count, struct bench_tally *)
{
	struct lmdb *lmdb = state;

	for (size_t i = 0; i < count; i++) {
		uint64_t key = keys[i], value = bench_value(key);

		check(mdb_put(lmdb->transaction, lmdb->table,
			      &(struct MDB_val){ sizeof(key), &key },
			      &(struct MDB_val){ sizeof(value), &value }, 0));
	}
}

static void finish(void *state, struct bench_tally *)
{
	struct lmdb *lmdb = state;

	if (!lmdb->filling)
		return;
	lmdb->filling = false;
	check(mdb_txn_commit(lmdb->transaction));
	check(mdb_txn_begin(lmdb->file, NULL, MDB_RDONLY, &lmdb->transaction));
	check(mdb_cursor_open(lmdb->transaction, lmdb->table, &lmdb->cursor));
}

static void get_batch(void *state, const uint64_t *keys, size_t count, struct bench_tally *tally)
{
	struct lmdb *lmdb = state;

	for (size_t i = 0; i < count; i++) {
		uint64_t key = keys[i], value;
		struct MDB_val found;

		check(mdb_cursor_get(lmdb->cursor, &(struct MDB_val){ sizeof(key), &key }, &found,
				     MDB_SET));
		memcpy(&value, found.mv_data, sizeof(value));
		bench_count(tally, value);
	}
}

const struct subject lmdb_table = {
	.create = create,
	.destroy = destroy,
	.verbs = { [BENCH_ADD] = add, [BENCH_GET_BATCH] = get_batch },
	.finish = finish,
};
