/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/* Functions and queries: their bytecode, and their part of the ABI of /dev/kshape. */
#ifndef _UAPI_LINUX_KSHAPE_QUERY_H
#define _UAPI_LINUX_KSHAPE_QUERY_H

#include <linux/kshape.h>

/* Limits of a program.  Past one, it is refused with EBADMSG like any other bad program. */
#define KSHAPE_INSTRUCTIONS_MAX	256
#define KSHAPE_REGISTERS_MAX	32
#define KSHAPE_CONSTANTS_MAX	128
#define KSHAPE_LITERAL_DEPTH_MAX 16
#define KSHAPE_PROGRAM_MAX	(1U << 20)	/* bytes */

/* An operand is a register, or this plus the number of a constant. */
#define KSHAPE_CONSTANT		128

/*
 * Each sets the register @to from the operands @a and @b, unless it says otherwise.
 * Fields that it does not use are 0.
 */
#define KSHAPE_BC_MOVE		0	/* a */
#define KSHAPE_BC_GET		1	/* a.b, for a constant string b; "length" and "size" too */
#define KSHAPE_BC_INDEX		2	/* a[b] */
#define KSHAPE_BC_IN		3	/* a in b */
#define KSHAPE_BC_EQ		4	/* a === b */
#define KSHAPE_BC_NE		5	/* a !== b */
#define KSHAPE_BC_LT		6
#define KSHAPE_BC_LE		7
#define KSHAPE_BC_GT		8
#define KSHAPE_BC_GE		9
#define KSHAPE_BC_IS_NULLISH	10	/* a == null */
#define KSHAPE_BC_NOT		11	/* !a */
#define KSHAPE_BC_TYPEOF	12	/* typeof a */
#define KSHAPE_BC_STARTS_WITH	13	/* a.startsWith(b) */
#define KSHAPE_BC_INCLUDES	14	/* a.includes(b), for a string or an array */
#define KSHAPE_BC_ADD		15	/* these take integers and give integers, exactly */
#define KSHAPE_BC_SUB		16
#define KSHAPE_BC_MUL		17
#define KSHAPE_BC_DIV		18
#define KSHAPE_BC_MOD		19
#define KSHAPE_BC_NEGATE	20	/* -a, for any number */
/* These go on at instruction @to, which comes later, always or if @a is as they say. */
#define KSHAPE_BC_JUMP		21
#define KSHAPE_BC_JUMP_TRUE	22
#define KSHAPE_BC_JUMP_FALSE	23
#define KSHAPE_BC_JUMP_NULLISH	24
#define KSHAPE_BC_JUMP_PRESENT	25	/* neither null nor undefined */
/*
 * These write the result as a document is written, and the function ends when it is
 * complete.  So a literal can be only the result, or part of it.
 */
#define KSHAPE_BC_OUTPUT	26	/* a; as the name in an object, a constant string */
#define KSHAPE_BC_OPEN_ARRAY	27
#define KSHAPE_BC_OPEN_OBJECT	28
#define KSHAPE_BC_CLOSE		29

struct kshape_instruction {
	__u8 code;
	__u8 to;
	__u8 a;
	__u8 b;
};

/**
 * struct kshape_program - the start of a function's bytes
 * @instructions: how many follow this
 * @registers: how many it uses, at least 2.  Register 0 starts as the row's value and
 *	       register 1 as its key; any other must be set before it is read
 * @constants: how many follow the instructions, as items in wire format.  The first
 *	       is a string that describes the function, such as its source
 * @flags: %KSHAPE_PROGRAM_STRICT or 0
 *
 * Every instruction must be reachable, and every way through must complete the result.
 */
struct kshape_program {
	__u16 instructions;
	__u8 registers;
	__u8 constants;
	__u32 flags;
};

/* Reading from null or undefined is a fault, as in JavaScript, instead of giving undefined. */
#define KSHAPE_PROGRAM_STRICT	(1U << 0)

/* Why a row made a query fail with EDOM. */
#define KSHAPE_FAULT_TYPES	1	/* the instruction takes no operands of these types */
#define KSHAPE_FAULT_INEXACT	2	/* the result is no integer from -2^63 to 2^64-1 */
#define KSHAPE_FAULT_WORK	3	/* past KSHAPE_WORK_MAX */

/* Where it did. */
#define KSHAPE_IN_WHERE		0
#define KSHAPE_IN_SELECT	1
#define KSHAPE_IN_EXTREME	2	/* min or max: @a is the row's, and @b the best so far */

/**
 * struct kshape_fault - why a query stopped
 * @row: the index in an array; elsewhere, how many rows came before
 * @reason: a KSHAPE_FAULT_ value, or 0 if there was no fault
 * @place: a KSHAPE_IN_ value
 * @instruction: its number
 * @a: the type of one operand
 * @b: the type of the other
 * @reserved: 0
 */
struct kshape_fault {
	__aligned_u64 row;
	__u8 reason;
	__u8 place;
	__u8 instruction;
	__u8 a;
	__u8 b;
	__u8 reserved[3];
};

/* @result is a number for the program whose address and size are in @value, as a document's. */
#define KSHAPE_OP_FUNCTION	32
/* For these three, @handle is a function's number. */
#define KSHAPE_OP_FORGET	33	/* give it up */
#define KSHAPE_OP_EXPLAIN	34	/* @result is a descriptor that reads a description of it */
#define KSHAPE_OP_OPTIMISE	35	/* from its next call, however cold it is */
/* These take a struct kshape_query_op.  A container in @result always has a handle. */
#define KSHAPE_OP_CALL		36	/* @result is @select of @value and @key; it has no path */
#define KSHAPE_OP_STREAM	37	/* @result is a descriptor that reads one document a row */
#define KSHAPE_OP_COLLECT	38	/* @result is a new array: filter, map, or both */
#define KSHAPE_OP_FIND		39	/* @result is the first row's, or KSHAPE_ABSENT */
#define KSHAPE_OP_COUNT		40
#define KSHAPE_OP_MIN		41	/* of numbers or of strings, or KSHAPE_ABSENT if none */
#define KSHAPE_OP_MAX		42

/**
 * struct kshape_query_op - an operation over the rows of an array, Set, Map or object
 * @op: the operation, whose target has the rows
 * @where: the function that chooses rows, or 0 for all
 * @select: the function that gives each chosen row's result, or 0 for its value
 * @limit: stop after this many are chosen; 0 for no limit
 * @fault: address for a &struct kshape_fault, written after a fault; or 0
 * @reserved: 0
 */
struct kshape_query_op {
	struct kshape_op op;
	__u32 where;
	__u32 select;
	__aligned_u64 limit;
	__aligned_u64 fault;
	__aligned_u64 reserved;
};

#define KSHAPE_IOC_QUERY_OP	_IOWR(KSHAPE_IOC_MAGIC, 5, struct kshape_query_op)
/* On the descriptor from KSHAPE_OP_STREAM, after read() has failed with EDOM. */
#define KSHAPE_IOC_FAULT	_IOR(KSHAPE_IOC_MAGIC, 32, struct kshape_fault)

#endif /* _UAPI_LINUX_KSHAPE_QUERY_H */
