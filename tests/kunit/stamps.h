/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Values that name the key they were written under, so that any reader can check them. */
#ifndef KSHAPE_TEST_STAMPS_H
#define KSHAPE_TEST_STAMPS_H

#include <kshape/kshape.h>

/* The first three need ever wider kinds of array. */
enum stamp_form {
	STAMP_SMI,
	STAMP_DOUBLE,
	STAMP_STRING,
	STAMP_BOXED_NUMBER,
	STAMP_FORMS
};

int set_stamped(struct kshape_container *container, u32 number, enum stamp_form form);
int push_stamped(struct kshape_container *array, u32 number, enum stamp_form form);
bool is_stamped(struct kshape_value value, u32 number);

#endif
