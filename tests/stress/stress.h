/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Roles, and what they share.  A role is a process that opens a store, takes some steps,
 * closes it and starts again.  One store lasts.  The other is doomed: it is restored over,
 * starved of memory, destroyed and replaced under its users.
 */
#ifndef TESTS_STRESS_STRESS_H
#define TESTS_STRESS_STRESS_H

#include <stdatomic.h>

#include "../device/fixtures.h"
#include "protocol.h"

#define DOOMED_NAME	"doomed"
#define ROLES_MAX	64

/* The role uses only that store. */
#define ONLY_LASTING	(1U << 0)
#define ONLY_DOOMED	(1U << 1)
/* It keeps accounts or starts processes, so it is never the one that is killed. */
#define SPARED		(1U << 2)
/* Its steps are long, so it gets more of the CPUs, and rests after each. */
#define FAVOURED	(1U << 3)

struct role {
	const char *name;
	void (*step)(void);
	uint32_t steps;		/* in a session */
	uint32_t flags;
};

extern struct role roles[ROLES_MAX];
extern uint32_t role_count;

#define ROLE(name, steps, flags)							\
	static void name(void);								\
	__attribute__((constructor)) static void add_##name(void)			\
	{										\
		CHECK(role_count < ROLES_MAX);						\
		roles[role_count++] = (struct role){ #name, name, steps, flags };	\
	}										\
	static void name(void)

/* What must have happened for a run to have shown anything. */
enum feat {
	ADDED,
	DELIVERED,
	DRAINS_KEPT,
	SOFTIRQ_WRITES,
	EVENTS,
	OVERLAPS,
	SOFTIRQ_OVERLAPS,
	DEOPTS,
	RESTORES,
	SESSIONS_CUT,
	FEATS
};

struct progress {
	atomic_ulong steps;
	atomic_ulong cuts;	/* steps that the doomed store's fate ended */
};

/* Shared by all the processes. */
extern struct board {
	atomic_bool stop;
	struct progress roles[ROLES_MAX];
	struct progress victims;
	atomic_ulong feats[FEATS];
} *board;

extern struct session {
	const struct role *role;
	struct kshape_store *store;
	bool doomed;
	bool victim;		/* this process will be killed */
	uint32_t step;
} session;

/* session.c */
void open_board(void);
const char *session_store_name(void);
pid_t start_role(uint32_t number);
pid_t start_victim(void);
void kill_victim(pid_t victim);
int must(struct site site, const char *what, int result, int allowed);

/*
 * These fail the test after an error other than @allowed, unless the doomed store has met
 * its fate, which only ends the session.  So what a step holds must go with the store.
 */
#define MAY(call, allowed)	must(HERE, #call, call, allowed)
#define MUST(call)		MAY(call, 0)

#define OP(operation, ...) (&(struct kshape_op){ .code = KSHAPE_OP_##operation, __VA_ARGS__ })
#define ONE_IN(count)		(!random_below(count))

/* world.c */
struct kshape_store *create_world(void);
void renew_arena(struct kshape_store *store, enum arena_id arena);
struct kshape_place *at_member(const char *name);
struct kshape_place *at_arena(enum arena_id arena);
uint32_t open_member(const char *name);
void publish(struct kshape_store *store, const char *name, uint32_t type, uint32_t handle);
struct kshape_buffer *scratch(void);
uint32_t random_slot(enum arena_id arena);
uint32_t setting(const char *name, uint32_t otherwise);

/* In turn, each type whose keys can have any value. */
static inline uint32_t keyed_type(uint64_t turn)
{
	static const uint32_t types[] = { KSHAPE_MAP, KSHAPE_OBJECT, KSHAPE_ARRAY };

	return types[turn % ARRAY_SIZE(types)];
}

static inline struct kshape_datum subject_in(uint32_t type)
{
	return type == KSHAPE_ARRAY ? kshape_int(SUBJECT_INDEX) : kshape_string(SUBJECT_NAME);
}

/* lanes.c */
void race_on_cpus(uint32_t count, void (*run)(uint32_t lane));

/* readers.c */
void check_sound(enum arena_id arena, uint32_t slot, struct kshape_datum value);
void check_entry(struct walk *walk, struct kshape_datum key, struct kshape_datum value);
void check_end(const struct walk *walk);
struct kshape_datum next_unwrapped(struct kshape_reader *reader);
void check_dump(struct kshape_store *store, enum arena_id arena);

/* kernel.c */
void load_module(const char *name);
int unload_module(const char *name);
int ask_kernel(struct request *request);

/* The parts of the world that belong to one file each. */
void renew_rows(struct kshape_store *store);
void create_graph(struct kshape_store *store);
void check_tally(struct kshape_store *store);

#endif
