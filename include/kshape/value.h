/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Values as callers see them.  A value owns nothing: a store copies what it is
 * given, and lends what it returns until rcu_read_unlock().
 */
#ifndef _KSHAPE_VALUE_H
#define _KSHAPE_VALUE_H

#include <linux/kshape.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/types.h>
#include <asm/byteorder.h>

struct kshape_container;

/**
 * struct kshape_value - any value, in two registers
 * @bits: 0 or 1 for a %KSHAPE_BOOLEAN, a %KSHAPE_UINT, or the bits of a %KSHAPE_DOUBLE
 * @integer: a %KSHAPE_INT
 * @chars: a short %KSHAPE_STRING; use kshape_bytes()
 * @bytes: a long %KSHAPE_STRING; use kshape_bytes()
 * @container: a Map, Set, array or object; use kshape_to_container()
 * @type: %KSHAPE_ABSENT, or the type of the value
 * @len: bytes in a string, else 0
 * @both: private
 *
 * Make values with the functions below, which give each number one form.
 */
struct kshape_value {
	union {
		u64 bits;
		s64 integer;
		char chars[KSHAPE_INLINE_MAX];
		const char *bytes;
		struct kshape_container *container;
	};
	union {
		struct {
			u32 type;
			u32 len;
		};
		u64 both;
	};
};

/* Writing both halves at once keeps the compiler from carrying them apart and merging them. */
static __always_inline struct kshape_value __kshape_sized(u32 type, u64 bits, u32 len)
{
	u64 both =
		IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? (u64)type << 32 | len : (u64)len << 32 | type;

	return (struct kshape_value){ .bits = bits, .both = both };
}

static __always_inline struct kshape_value __kshape_value(u32 type, u64 bits)
{
	return __kshape_sized(type, bits, 0);
}

static inline struct kshape_value kshape_absent(void)
{
	return __kshape_value(KSHAPE_ABSENT, 0);
}

static inline struct kshape_value kshape_undefined(void)
{
	return __kshape_value(KSHAPE_UNDEFINED, 0);
}

static inline struct kshape_value kshape_null(void)
{
	return __kshape_value(KSHAPE_NULL, 0);
}

static inline struct kshape_value kshape_bool(bool truth)
{
	return __kshape_value(KSHAPE_BOOLEAN, truth);
}

static inline struct kshape_value kshape_int(s64 integer)
{
	return __kshape_value(KSHAPE_INT, integer);
}

static inline struct kshape_value kshape_uint(u64 integer)
{
	return __kshape_value(KSHAPE_INT + (integer >> 63), integer);
}

struct kshape_value kshape_double(u64 bits);
struct kshape_value kshape_ref(struct kshape_container *container);
bool kshape_equal(struct kshape_value a, struct kshape_value b);

/* Up to eight bytes padded with zeros, by loads that overlap instead of a loop. */
static __always_inline u64 __kshape_chars(const u8 *bytes, size_t len)
{
	__le32 head, tail;
	u64 chars = 0;

	if (len >= 4) {
		__builtin_memcpy(&head, bytes, 4);
		__builtin_memcpy(&tail, bytes + len - 4, 4);
		chars = le32_to_cpu(head) | (u64)le32_to_cpu(tail) << 8 * (len - 4);
	} else if (len) {
		chars = bytes[0] | bytes[len / 2] << 8 * (len / 2) |
			bytes[len - 1] << 8 * (len - 1);
	}
	return (__force u64)cpu_to_le64(chars);
}

/**
 * kshape_string() - make a string of any bytes
 * @bytes: the bytes, which must last as long as the value is used
 * @len: how many there are
 *
 * Context: Any context.
 * Return: The string.
 */
static __always_inline struct kshape_value kshape_string(const void *bytes, size_t len)
{
	return __kshape_sized(KSHAPE_STRING,
			      len <= KSHAPE_INLINE_MAX ? __kshape_chars(bytes, len) :
							 (unsigned long)bytes,
			      min_t(size_t, len, U32_MAX));
}

static __always_inline struct kshape_value kshape_text(const char *text)
{
	return kshape_string(text, strlen(text));
}

/**
 * kshape_bytes() - find the bytes of a string
 * @string: a %KSHAPE_STRING
 *
 * Context: Any context.
 * Return: @string->len bytes with no terminator.  They may lie inside @string.
 */
static inline const char *kshape_bytes(const struct kshape_value *string)
{
	return string->len <= KSHAPE_INLINE_MAX ? string->chars : string->bytes;
}

static inline bool kshape_is_absent(struct kshape_value value)
{
	return value.type == KSHAPE_ABSENT;
}

static __always_inline bool kshape_is_integer(struct kshape_value value)
{
	return value.type - KSHAPE_INT <= KSHAPE_UINT - KSHAPE_INT;
}

static inline bool kshape_is_container_type(u32 type)
{
	return type >= KSHAPE_MAP && type <= KSHAPE_WEAKSET;
}

/**
 * kshape_to_container() - find the container in a value
 * @value: any value
 *
 * Context: Any context.
 * Return: The container, or %NULL if @value is not one.
 */
static inline struct kshape_container *kshape_to_container(struct kshape_value value)
{
	return kshape_is_container_type(value.type) ? value.container : NULL;
}

#endif /* _KSHAPE_VALUE_H */
