/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * A proof is a value that carries its own check.  It holds a nonce, and the rest is a
 * hash of that, its form and the place where it is stored.  So one that is torn, read
 * as another type, freed, or found under another key no longer fits.
 */
#ifndef TESTS_STRESS_PROOF_H
#define TESTS_STRESS_PROOF_H

#ifdef __KERNEL__
#include <linux/string.h>
#else
#include <stdbool.h>
#include <string.h>
#endif
#include <linux/kshape.h>

#define NONCE_MASK	0xfffULL
#define LONG_LENGTHS	120

/* Each way that a value is stored, in the order that widens an array's kind. */
enum form {
	FORM_SMI,
	FORM_DOUBLE,
	FORM_BOXED_DOUBLE,
	FORM_INTEGER,
	FORM_SHORT_STRING,
	FORM_BOXED_INTEGER,
	FORM_LONG_STRING,
	FORMS
};

/* Room for the bytes of any key or proof. */
struct text {
	char bytes[KSHAPE_INLINE_MAX + LONG_LENGTHS];
};

static inline __u64 stir(__u64 bits)
{
	bits = (bits + 1) * 0x9b6e1d27c45af083;
	bits = (bits ^ bits >> 31) * 0x9b6e1d27c45af083;
	return bits ^ bits >> 33;
}

static inline const char *bytes_of(const struct kshape_datum *string)
{
	if (string->len > KSHAPE_INLINE_MAX)
		return (const char *)(unsigned long)string->bits;
	return string->chars;
}

static inline struct kshape_datum string_datum(const struct text *text, __u32 len)
{
	struct kshape_datum string = { .type = KSHAPE_STRING, .len = len };

	if (len > KSHAPE_INLINE_MAX)
		string.bits = (unsigned long)text->bytes;
	else
		memcpy(string.chars, text->bytes, len);
	return string;
}

static inline bool is_same(struct kshape_datum a, struct kshape_datum b)
{
	if (a.type != b.type || a.len != b.len)
		return false;
	return a.type == KSHAPE_STRING ? !memcmp(bytes_of(&a), bytes_of(&b), a.len) :
					 a.bits == b.bits;
}

/* The low bits of @hash, under bits that decide how the number is stored. */
static inline struct kshape_datum number_datum(__u32 type, __u64 high, int low, __u64 hash)
{
	return (struct kshape_datum){ .bits = high << low | (hash & ((1ULL << low) - 1)),
				      .type = type };
}

static inline struct kshape_datum make_proof(__u32 place, enum form form, __u64 dice,
					     struct text *text)
{
	__u64 nonce = dice & NONCE_MASK;
	__u64 hash = (stir(stir(place) + (form << 16 | nonce)) & ~NONCE_MASK) | nonce;
	__u32 len = form == FORM_SHORT_STRING ? 7 : KSHAPE_INLINE_MAX + 1 + nonce % LONG_LENGTHS;

	switch (form) {
	case FORM_SMI:
		return number_datum(KSHAPE_INT, 0, 30, hash);
	case FORM_DOUBLE:
		return number_datum(KSHAPE_DOUBLE, 1022, 52, hash);
	case FORM_BOXED_DOUBLE:
		return number_datum(KSHAPE_DOUBLE, 100, 52, hash);
	case FORM_INTEGER:
		return number_datum(KSHAPE_INT, 1, 60, hash);
	case FORM_BOXED_INTEGER:
		return number_datum(KSHAPE_UINT, 1, 63, hash);
	default:
		for (__u32 i = 0; i < len; i++)
			text->bytes[i] = (hash >> i % 8 * 8) + i / 8;
		return string_datum(text, len);
	}
}

static inline enum form form_of(struct kshape_datum value)
{
	switch (value.type) {
	case KSHAPE_INT:
		return value.bits >> 60 ? FORM_INTEGER : FORM_SMI;
	case KSHAPE_DOUBLE:
		return value.bits >> 61 ? FORM_DOUBLE : FORM_BOXED_DOUBLE;
	case KSHAPE_STRING:
		return value.len > KSHAPE_INLINE_MAX ? FORM_LONG_STRING : FORM_SHORT_STRING;
	default:
		return FORM_BOXED_INTEGER;
	}
}

static inline bool is_proof(__u32 place, struct kshape_datum value)
{
	__u64 nonce = value.bits;
	struct text text;

	if (value.type == KSHAPE_STRING)
		nonce = (__u8)bytes_of(&value)[0] | (__u8)bytes_of(&value)[1] << 8;
	return is_same(value, make_proof(place, form_of(value), nonce, &text));
}

#endif
