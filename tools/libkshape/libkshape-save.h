/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* libkshape: saving stores in files, and restoring them.  docs/saving.md is the guide. */
#ifndef LIBKSHAPE_SAVE_H
#define LIBKSHAPE_SAVE_H

#include "libkshape-data.h"

struct kshape_store;

/* The format that is written, and the latest that is read. */
#define KSHAPE_SAVE_VERSION 1

/**
 * struct kshape_saved - what a save file holds
 * @version: its format
 * @mode: the store's permission bits
 * @uid: its owner
 * @gid: its group
 * @max_bytes: its quota
 * @time_ns: when it was saved, since the Epoch
 * @image: its contents, inside the bytes that were parsed
 * @image_size: bytes at @image
 */
struct kshape_saved {
	uint32_t version;
	uint32_t mode;
	uint32_t uid;
	uint32_t gid;
	uint64_t max_bytes;
	uint64_t time_ns;
	const char *image;
	size_t image_size;
};

/**
 * kshape_save() - save a store in a file, which is replaced whole or not at all
 * @store: the store, open for writing since its writers pause while the image is taken
 * @path: the file, which only its owner may then read.  A symbolic link is followed; a
 *	  pipe or a device is written to, and a name such as /dev/fd/3 is appended to
 *
 * The calling thread's signals are held back while a temporary file exists.
 *
 * Return: An error of the store, such as -ESTALE, or one of the file, for strerror().
 * -ENOTTY means that @path is a terminal.
 */
int kshape_save(struct kshape_store *store, const char *path);

/**
 * kshape_save_fd() - write what kshape_save() does to a descriptor
 * @store: the store, open for writing
 * @fd: the descriptor, which stays open
 */
int kshape_save_fd(struct kshape_store *store, int fd);

/**
 * kshape_saved_parse() - check the bytes of a save file, and find its parts
 * @bytes: the whole file
 * @size: bytes at @bytes
 * @saved: set to its parts.  The kernel checks the image when it is restored
 *
 * Return: -EMEDIUMTYPE if it is no save file; -EPROTONOSUPPORT if it is of the later
 * format @saved->version; -ENOMSG if it is cut short; -EILSEQ if it is damaged.
 */
int kshape_saved_parse(const void *bytes, size_t size, struct kshape_saved *saved);

/**
 * kshape_saved_read() - read a save file to its end, and kshape_saved_parse() it
 * @fd: the file; any other kind is refused after its first bytes
 * @bytes: an empty buffer, to free when @saved is no longer needed, and after an error
 * @saved: set to its parts
 */
int kshape_saved_read(int fd, struct kshape_buffer *bytes, struct kshape_saved *saved);

/**
 * kshape_restore() - replace a store's contents in one step; its settings stay
 * @store: the store, open for writing
 * @saved: a parsed file
 *
 * Return: -EBADMSG if the image is invalid.  After any error the store is as it was.
 */
int kshape_restore(struct kshape_store *store, const struct kshape_saved *saved);

/**
 * kshape_restore_new() - make a store from a file; nobody sees it until it is whole
 * @name: its name, or NULL for none
 * @saved: a parsed file, which gives the quota and the mode.  It gives the owner and the
 *	   group if the caller may; any other group gets no more rights than others do
 * @store: set to the store, open for writing
 *
 * Return: -EEXIST if the name is taken.
 */
int kshape_restore_new(const char *name, const struct kshape_saved *saved,
		       struct kshape_store **store);

#endif /* LIBKSHAPE_SAVE_H */
