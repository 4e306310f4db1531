/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The module's fuzzer.  An input is a row of steps, and a step's bytes are the choices that
 * make one call, so any bytes give calls that are mostly valid and are sometimes spoiled.
 */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "../device/fixtures.h"

#define STEP_BYTES	160
#define STEPS_MAX	64

struct step {
	uint32_t size;
	uint8_t bytes[STEP_BYTES];
};

struct input {
	uint32_t count;
	struct step steps[STEPS_MAX];
};

/* input.c */
void random_input(struct input *input);
void mutate(struct input *input, const struct input *other);
void print_input(const char *label, const struct input *input);
void read_input(const char *path, struct input *input);

/* choices.c.  Past the end of the step every choice is 0, which is always the plainest. */
void begin_step(const struct step *step);
/* Frees what the step made.  Return: How many of its bytes were used. */
uint32_t end_step(void);
uint32_t pick(uint32_t limit);
bool one_in(uint32_t odds);
#define PICK(array) ((array)[pick(ARRAY_SIZE(array))])
int64_t pick_integer(void);
uint32_t pick_count(void);
struct kshape_datum pick_name(void);
struct kshape_datum pick_scalar(void);
struct kshape_datum numbered_name(uint32_t number);
struct kshape_buffer *scratch(void);
void spoil(struct kshape_buffer *bytes);

/* documents.c and programs.c */
struct kshape_buffer *pick_document(uint32_t type);
struct kshape_buffer *pick_image(void);
struct kshape_buffer *pick_program(void);

#define HANDLES_KNOWN	24
#define STREAMS		4

/* What the fuzzer believes of a descriptor.  It may be wrong, which only makes for errors. */
struct client {
	int fd;
	uint8_t types[HANDLES_KNOWN];
	uint32_t functions, paths;
};

struct world {
	struct client clients[2], *client;
	int streams[STREAMS];
	unsigned int next_stream;
	unsigned int fault;		/* the point at which the next request fails, or 0 */
	bool fault_lasts;
	struct kshape_cursor cursor;
};

extern struct world world;
extern bool tracing;

/* requests.c */
int request(int fd, unsigned long command, void *argument);
/* Room for the kernel to write to, with a bad page after it. */
void *output_room(unsigned int which, size_t size);
uint32_t pick_handle(unsigned int types);
struct kshape_datum pick_key(uint32_t handle);
struct kshape_datum pick_value(void);
void learn_datum(struct kshape_datum datum);

/* operations.c */
void operate(void);
void operate_in_a_batch(void);
void operate_repeatedly(void);

/* actions.c.  It trims each step to the bytes that it used. */
void run_input(struct input *input, void (*after_step)(void));

/* guide.c */
struct figures {
	uint64_t executions, calls, successes;
	uint32_t edges, corpus;
};

extern struct figures figures;

void start_guide(void);
/* Run @input, and add it to the corpus if it finds a new edge.  Return: Whether it did. */
bool try_input(struct input *input);
void next_input(struct input *input);

#endif
