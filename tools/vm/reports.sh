# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash

# How the kernel and its checkers open a report.
report_openings=(
	'\b(WARNING|BUG|Oops|UBSAN|ODEBUG|INFO):'
	'kernel BUG'
	'Kernel panic'
	'protection fault'
	'page allocation failure'
	'vmalloc error'
)

# find_reports [GREP-OPTION]... <LOG
find_reports() {
	grep -aE "$@" "${report_openings[@]/#/--regexp=}"
}
