/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The debug kernel's fault injection, for the calling process. */
#ifndef TESTS_FAULTS_INJECT_H
#define TESTS_FAULTS_INJECT_H

#include <stdbool.h>

void prepare_injection(void);
/*
 * Fail the @nth allocation or user copy from now, counting from 1, and if @for_good every
 * allocation after it.  Page faults count too, so touch beforehand all that will be used.
 */
void start_failing(unsigned int nth, bool for_good);
/* Return: Whether that many were made. */
bool stop_failing(void);

#endif
