// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/ctype.h>

#include "samples.h"
#include "spelling.h"

#define LETTERS		"hzntusb"
#define BATCH		16
#define VALUES_MAX	16

struct kshape_value value_spelt(char letter)
{
	switch (letter) {
	case '_':
		return kshape_absent();
	case 'h':
		return kshape_double(BITS_HALF);
	case 'z':
		return kshape_double(BITS_MINUS_ZERO);
	case 'n':
		return kshape_double(BITS_NAN);
	case 't':
		return kshape_double(1);
	case 'u':
		return kshape_undefined();
	case 's':
		return kshape_text("a boxed string");
	case 'b':
		return kshape_int((1LL << 53) + 1);
	default:
		return kshape_int(letter - '0');
	}
}

u32 kind_spelt(char letter)
{
	if (letter == '_' || isdigit(letter))
		return letter == '_' ? KSHAPE_HOLEY_SMI : KSHAPE_PACKED_SMI;
	return strchr("hznt", letter) ? KSHAPE_PACKED_DOUBLE : KSHAPE_PACKED_ELEMENTS;
}

static char letter_for(struct kshape_value value)
{
	const char *letter;

	if (value.type == KSHAPE_INT && value.bits <= 9)
		return '0' + value.bits;
	for (letter = LETTERS; *letter; letter++)
		if (value.type == value_spelt(*letter).type &&
		    kshape_equal(value, value_spelt(*letter)))
			return *letter;
	return '?';
}

static void spell(struct kunit *test, struct kshape_container *array, char *text, size_t room)
{
	struct kshape_array_info info = array_of(test, array);
	struct kshape_value values[BATCH];
	struct kshape_entry entries[BATCH];
	struct kshape_cursor cursor = {};
	u32 length = 0, elements = 0, agreeing = 0, walked = 0;
	int count, i;

	KUNIT_ASSERT_LT(test, info.length, room);
	rcu_read_lock();
	while ((count = kshape_array_get_range(array, length, values, BATCH)) > 0) {
		for (i = 0; i < count; i++) {
			text[length++] = kshape_is_absent(values[i]) ? '_' : letter_for(values[i]);
			elements += !kshape_is_absent(values[i]);
		}
	}
	text[length] = 0;
	while (!kshape_cursor_done(&cursor)) {
		count = kshape_read(array, &cursor, entries, BATCH);
		for (i = 0; i < count; i++, walked++)
			agreeing += entries[i].key.bits < length &&
				    text[entries[i].key.bits] == letter_for(entries[i].value);
	}
	rcu_read_unlock();
	KUNIT_ASSERT_EQ_MSG(test, length, info.length, "%.99s", text);
	KUNIT_ASSERT_EQ_MSG(test, length - elements, info.holes, "%.99s", text);
	KUNIT_ASSERT_TRUE_MSG(test, walked == elements && agreeing == elements, "%.99s", text);
}

const char *spelling_of(struct subject *subject)
{
	spell(subject->test, subject->array, subject->text, sizeof(subject->text));
	return subject->text;
}

static void put_subject(void *item)
{
	struct subject *subject = item;

	kshape_put(subject->array);
}

struct subject *new_subject(struct kunit *test)
{
	struct subject *subject = new_zeros(test, 1, sizeof(*subject));

	subject->test = test;
	at_end(test, put_subject, subject);
	return subject;
}

/* Takes over @array, which may be an error pointer. */
void start_with(struct subject *subject, struct kshape_container *array)
{
	KUNIT_ASSERT_NOT_ERR_OR_NULL(subject->test, array);
	kshape_put(subject->array);
	subject->array = array;
}

static struct kshape_container *new_array_spelt(struct kunit *test, const char *spelling)
{
	struct kshape_container *array = kshape_new(test_store(test), KSHAPE_ARRAY);
	u32 i;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, array);
	for (i = 0; spelling[i]; i++)
		KUNIT_EXPECT_EQ(test, spelling[i] == '_' ? kshape_array_set_length(array, i + 1) :
				kshape_push(array, value_spelt(spelling[i])), 0);
	return array;
}

void start_from(struct subject *subject, const char *spelling)
{
	start_with(subject, new_array_spelt(subject->test, spelling));
}

void start_sparse(struct subject *subject, const char *spelling)
{
	start_from(subject, spelling);
	MUST(subject, LENGTH, .a = KSHAPE_LENGTH_MAX);
	MUST(subject, LENGTH, .a = strlen(spelling));
	KUNIT_ASSERT_EQ(subject->test, info_of(subject).kind, KSHAPE_DICTIONARY);
}

static int keep_result(struct subject *subject, struct kshape_container *made)
{
	if (IS_ERR(made))
		return PTR_ERR(made);
	subject->result_kind = array_of(subject->test, made).kind;
	spell(subject->test, made, subject->result, sizeof(subject->result));
	kshape_put(made);
	return 0;
}

static int take(struct subject *subject, bool first)
{
	struct kshape_value taken;
	int err = (first ? kshape_array_shift : kshape_array_pop)(subject->array, &taken);

	if (!err) {
		snprintf(subject->result, sizeof(subject->result), "%c", letter_for(taken));
		kshape_value_put(test_store(subject->test), taken);
	}
	return err;
}

static int concat(struct subject *subject, const char *spelling)
{
	struct kshape_container *other = spelling ? new_array_spelt(subject->test, spelling) : NULL;
	int err = keep_result(subject,
			      kshape_array_concat(subject->array, other ?: subject->array));

	kshape_put(other);
	return err;
}

s64 perform(struct subject *subject, struct call call)
{
	struct kshape_container *array = subject->array, *removed;
	struct kshape_value values[VALUES_MAX] = {};
	u32 count;

	for (count = 0; call.values && call.values[count] && count < VALUES_MAX; count++)
		values[count] = value_spelt(call.values[count]);
	subject->result[0] = 0;
	switch (call.method) {
	case SET:
		return kshape_set(array, kshape_int(call.a), values[0]);
	case SET_RANGE:
		return kshape_array_set_range(array, call.a, values, count);
	case DELETE:
		return kshape_delete(array, kshape_int(call.a));
	case PUSH:
		return kshape_push(array, values[0]);
	case POP:
	case SHIFT:
		return take(subject, call.method == SHIFT);
	case SPLICE:
		return kshape_array_splice(array, call.a, call.b, values, count, &removed) ?:
		       keep_result(subject, removed);
	case FILL:
		return kshape_array_fill(array, values[0], call.a, call.b);
	case LENGTH:
		return kshape_array_set_length(array, call.a);
	case RESTRICT:
		return min(kshape_restrict(array, call.a), 0);
	case SLICE:
		return keep_result(subject, kshape_array_slice(array, call.a, call.b));
	case CONCAT:
		return concat(subject, call.values);
	case FROM:
		return keep_result(subject, kshape_array_from(array));
	case INDEX_OF:
		return kshape_array_index_of(array, values[0], call.a);
	default:
		return kshape_array_includes(array, values[0], call.a);
	}
}

void must_perform(struct subject *subject, struct call call)
{
	KUNIT_ASSERT_EQ_MSG(subject->test, perform(subject, call), 0, "method %d, %lld, %lld",
			    call.method, call.a, call.b);
}
