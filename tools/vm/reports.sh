# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash

# How the kernel and its checkers open a report. A "WARNING" further along a
# line is not one: boot messages about the CPU's flaws have those.
report_openings=(
	'\] (watchdog: )?(WARNING|BUG|Oops|UBSAN|ODEBUG)\b'
	'INFO: (task|rcu|trying)'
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
