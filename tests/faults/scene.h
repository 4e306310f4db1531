/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A state of a store, and a request to make in it.  Both are built many times over. */
#ifndef TESTS_FAULTS_SCENE_H
#define TESTS_FAULTS_SCENE_H

#include "../device/fixtures.h"

/* What a state offers.  A scenario runs in every state that has one of its traits. */
enum trait {
	MAP = 1 << 0,
	SET = 1 << 1,
	OBJECT = 1 << 2,
	ARRAY = 1 << 3,
	TYPED = 1 << 4,
	WEAK = 1 << 5,
	ROWS = 1 << 6,		/* records to query */
	FORM = 1 << 7,		/* the one state of its form, for what does not change it */
	ONCE = 1 << 8,		/* the one state for what depends on none */
	FILLING = 1 << 9,	/* a dictionary that one more element makes dense */
	FIXED = 1 << 10,	/* an array that takes no new elements */
};

enum key {
	NO_KEY,
	OLD,
	NEW,
};

struct scene {
	struct kshape_store *store;
	uint32_t handle;
	const struct kshape_buffer *path;
	struct kshape_datum keys[NEW + 1];
	bool has_lifetimes;		/* so no two images of it are the same */
	struct kshape_stat stat;	/* once it is set */

	char *room;			/* for the request, and all that the kernel writes */
	int fd;
	unsigned long command;
	void *argument;
	int spare_fd;			/* a descriptor with no store */
	void *mapping;			/* kept, since munmap() can fail too */
	struct kshape_datum *results;
	size_t result_stride;
	uint32_t *count, *done;		/* of a request that may be done in part */
};

struct scenario {
	const char *name;
	uint16_t traits;
	uint16_t code;
	enum key key;
	const char *value;		/* a scalar, a document, or "@" and one to give by handle */
	const char *values;		/* the same, for an operation that takes several */
	const char *where, *select;
	int64_t start, end;
	uint32_t kind;
	uint16_t flags;
	int error;			/* what it gives when nothing fails */
	enum {
		UNREAD,
		READ,			/* the result is a descriptor, to read and close */
		READ_UNSTABLE,		/* and its bytes differ from run to run */
		MAPPED,
	} stream;
	unsigned long command;		/* if it is no operation, and then @adjust makes it all */
	void (*adjust)(struct scene *scene);
	/* In place of the ioctl.  Return: 0 or a negative errno. */
	int (*act)(struct scene *scene);
};

/* Each ends with one that has no name. */
extern const struct scenario operations[], commands[];

struct state {
	unsigned int traits;
	void (*build)(struct scene *scene);
};

/* scene.c */
void *place(struct scene *scene, size_t size);
uint32_t handle_of(struct scene *scene, const char *text);
uint32_t target_of(struct scene *scene);
void make_request(struct scene *scene, const struct scenario *scenario);
int act(struct scene *scene, const struct scenario *scenario);

/* outcome.c */
extern struct kshape_buffer streamed;
struct kshape_buffer *image_of(struct kshape_store *store);
struct kshape_buffer *contents_of(struct scene *scene);
struct kshape_buffer *results_of(struct scene *scene, const struct scenario *scenario);

/* sweep.c */
void sweep(const struct state *state, const char *name);

#endif
