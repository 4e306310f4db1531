/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The evaluator of scripts.  Whatever a statement makes is a temporary, which is released
 * when the statement ends unless a variable has taken it.  So an error can simply throw:
 * it jumps out to the statement, and nothing leaks.
 */
#ifndef KSHAPECTL_SCRIPT_H
#define KSHAPECTL_SCRIPT_H

#include <setjmp.h>

#include "../explain.h"

/* The types that no store can hold. */
#define TYPE_FUNCTION	64
#define TYPE_ITERATOR	65

struct cell;

/* A container's datum has its handle, and a long string's points into its cell. */
struct value {
	struct kshape_datum datum;
	struct cell *cell;
};

enum part {
	PART_KEYS,
	PART_VALUES,
	PART_ENTRIES,
};

/* An array or a string goes by @index, so as to visit holes; the rest by @cursor. */
struct iterator {
	struct value source;
	enum part part;
	struct kshape_cursor cursor;
	uint64_t index;
};

/* @number is that of @code in the kernel, or 0 before its first use. */
struct function {
	const struct kshape_node *node;
	struct kshape_code *code;
	uint32_t number;
};

/* What a value owns.  Each kind of value uses one member. */
struct cell {
	unsigned int references;
	uint32_t handle;
	struct kshape_buffer bytes;
	struct iterator iterator;
	struct function function;
};

/**
 * struct script - a script or a prompt that is running
 * @store: where its containers live
 * @has_root: whether that is a named store, whose root is called "root"
 * @at_prompt: whether values are echoed and names may be declared again
 * @origin: what messages call the source
 * @room: %STRING_ROOM bytes for the kernel's results, and as many as a key takes
 * @variables: a tsearch() tree of them
 * @temporaries: a pointer to each cell that the statement holds
 * @node: the construct to blame for an error
 * @catcher: where an error goes
 */
struct script {
	struct kshape_store *store;
	bool has_root, at_prompt;
	const char *origin;
	char *room;
	void *variables;
	struct kshape_buffer temporaries;
	const struct kshape_node *node;
	jmp_buf catcher;
};

#define ROOM_SIZE (STRING_ROOM + KSHAPE_KEY_MAX)

/* A variable whose value is absent is not yet initialised. */
struct variable {
	struct kshape_datum name;
	enum kshape_syntax kind;
	struct value value;
};

struct call {
	struct script *script;
	struct value self;
	const struct value *arguments;
	size_t count;
	int variant;
};

/* Methods that differ only in a detail share @run, which is given @variant. */
struct method {
	const char *name;
	struct value (*run)(const struct call *call);
	int variant;
};

static inline struct value scalar(struct kshape_datum datum)
{
	return (struct value){ .datum = datum };
}

#define UNDEFINED	scalar(kshape_undefined())
#define BOOLEAN(truth)	scalar(kshape_bool(truth))
#define INTEGER(number)	scalar(kshape_int(number))
#define TEXT(constant)	scalar(kshape_string(constant))
#define PLACE(value)	KSHAPE_HANDLE(handle_of(value))

static inline uint32_t handle_of(struct value container)
{
	return (uint32_t)container.datum.bits;
}

static inline bool is(struct value value, uint32_t type)
{
	return value.datum.type == type;
}

static inline struct value argument(const struct call *call, size_t index)
{
	return index < call->count ? call->arguments[index] : UNDEFINED;
}

/* A list is a buffer of values. */
static inline size_t list_count(const struct kshape_buffer *list)
{
	return list->size / sizeof(struct value);
}

static inline struct value *list_items(const struct kshape_buffer *list)
{
	return (struct value *)list->data;
}

/* value.c */
__attribute__((noreturn, format(printf, 2, 3)))
void throw(struct script *script, const char *format, ...);
int check(struct script *script, int result);
bool found(struct script *script, int result);
struct cell *new_cell(struct script *script);
void reassign(struct script *script, struct value *holder, struct value value);
void release(struct script *script, struct cell *cell);
void release_temporaries(struct script *script, size_t mark);
struct kshape_buffer *new_buffer(struct script *script);
void list_add(struct script *script, struct kshape_buffer *list, struct value value);
struct value adopt(struct script *script, struct kshape_datum datum);
struct value adopt_handle(struct script *script, uint32_t type, uint32_t handle);
struct value new_container(struct script *script, uint32_t type);
struct kshape_datum storable(struct script *script, struct value value);
const struct kshape_datum *storables(struct script *script, const struct value *values,
				     size_t count);
struct value expect(struct script *script, struct value value, uint32_t type);
const char *noun(struct value value);
struct kshape_buffer *description(struct script *script, struct value container);

/* text.c */
__attribute__((format(printf, 2, 3)))
const char *format(struct script *script, const char *pattern, ...);
void put(struct kshape_buffer *text, const char *string);
const char *scalar_text(struct script *script, struct kshape_datum datum);
struct value to_string(struct script *script, struct value value);
void put_string(struct script *script, struct kshape_buffer *text, struct value value);
struct value text_value(struct script *script, const struct kshape_buffer *text);
size_t character_size(const char *at, const char *end);
extern const struct method string_methods[];

/* operator.c */
bool is_truthy(struct value value);
bool is_identical(struct script *script, struct value a, struct value b);
long double to_number(struct script *script, struct value value);
int64_t integer_argument(const struct call *call, size_t index, int64_t otherwise);
int order_of(struct script *script, struct value a, struct value b);
struct value operate(struct script *script, enum kshape_syntax kind, struct value a,
		     struct value b);

/* member.c */
struct value lookup(struct script *script, uint32_t handle, struct kshape_datum key);
uint32_t size_of(struct script *script, struct value container);
uint64_t to_length(struct script *script, struct value value);
int kind_of(struct script *script, struct value value);
struct value find_member(struct script *script, struct value holder, struct value key);
struct value get_member(struct script *script, struct value holder, struct value key);
void set_member(struct script *script, struct value holder, struct value key, struct value value);
void delete_member(struct script *script, struct value holder, struct value key);

/* collection.c */
bool next_pair(struct script *script, struct iterator *iterator, struct value *key,
	       struct value *value);
struct iterator iterate(struct script *script, struct value iterable);
bool next_value(struct script *script, struct iterator *iterator, struct value *item);
void for_each(struct script *script, struct value iterable, struct value target,
	      void (*take)(struct script *script, struct value target, struct value item));
void push_item(struct script *script, struct value target, struct value item);
void add_entry(struct script *script, struct value target, struct value entry);
struct value construct_collection(const struct call *call);
extern const struct method keyed_methods[], map_methods[], set_methods[], strong_methods[];
extern const struct method iterable_methods[], iterator_methods[];

/* array.c */
bool is_plain_array(struct script *script, struct value value);
struct value make_array(struct script *script, const struct value *items, size_t count);
struct value make_typed(struct script *script, uint32_t kind, struct value source);
struct value construct_array(const struct call *call);
struct value construct_typed(const struct call *call);
extern const struct method array_methods[], array_statics[];

/* elementwise.c */
struct value array_find_slowly(const struct call *call);
extern const struct method elementwise_methods[];

/* function.c */
struct value new_function(struct script *script, const struct kshape_node *node);
void vet_function(struct script *script, const struct kshape_node *node);
uint32_t load_function(struct script *script, struct value value);
struct value call_function(struct script *script, struct value function, struct value value,
			   struct value key);
struct value map_array(struct script *script, struct value array, struct value function);
extern const struct method callback_methods[];

/* object.c */
bool next_property(struct script *script, struct iterator *iterator, struct value *name,
		   struct value *value);
void assign_members(struct script *script, struct value target, struct value source);
struct value construct_object(const struct call *call);
extern const struct method object_methods[], object_statics[];

/* json.c */
struct value stringify(struct script *script, struct value value, const char *gap);
extern const struct method json_statics[];

/* inspect.c */
const char *inspect(struct script *script, struct value value);

/* layout.c */
void add_text(struct script *script, struct kshape_buffer *entries, const char *text);
const char *lay_out(struct script *script, const char *opener, const struct kshape_buffer *entries,
		    const char *closer, unsigned int indent);
const char *lay_out_elements(struct script *script, const char *opener,
			     const struct kshape_buffer *entries, bool numbers, bool cut_short,
			     unsigned int indent);
const char *quote(struct script *script, const struct kshape_datum *string, unsigned int indent,
		  bool may_split);

/* console.c */
void print_line(struct script *script, struct kshape_buffer *text, FILE *out);
extern const struct method console_statics[];

/* natives.c */
extern const struct method natives[];

/* globals.c */
const struct method *find_method(const struct method *methods, const struct kshape_datum *name);
const struct method *method_of(struct value holder, const struct kshape_datum *name);
const struct method *const *method_tables(struct value holder);
const struct method *statics_of(const struct kshape_datum *name);
const char *typed_array_name(int kind);
extern const struct method constructors[];
extern const struct namespace {
	const char *name;
	const struct method *statics;
} namespaces[];

/* statement.c */
struct variable *find_variable(struct script *script, const struct kshape_datum *name);
bool attempt(struct script *script, const struct kshape_node *node,
	     void (*action)(struct script *script, const struct kshape_node *node));
enum status run_statements(struct script *script, const struct kshape_node *tree, bool keep_going);
void free_variables(struct script *script);

/* evaluate.c */
struct value read_name(struct script *script, const struct kshape_datum *name);
struct value evaluate(struct script *script, const struct kshape_node *node);

/* prompt.c */
enum status run_prompt(struct script *script);

/* complete.c */
void enable_completion(struct script *script);

#endif /* KSHAPECTL_SCRIPT_H */
