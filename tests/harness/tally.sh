#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Nothing short of a complete, clean run counts as one.

# shellcheck source=tests/tap.sh
. tests/tap.sh

# totals SCRIPT: the last line and the status of counting what SCRIPT prints.
totals() {
	bash -c '. tools/common.sh; . tests/tally.sh; tally test bash -c "$0"; print_totals' "$1" |
		tail -n 1
	echo "status ${PIPESTATUS[0]}"
}

# counts NAME TOTALS STATUS SCRIPT
counts() {
	check_output "$1" "$2"$'\n'"status $3" totals "$4"
}

counts "passes and skips are counted" "1 passed, 0 failed, 1 skipped" 0 \
	'printf "1..2\nok 1\nok 2 - x # SKIP why\n"'
counts "a failing test fails" "1 passed, 1 failed" 1 'printf "ok 1\nnot ok 2\n1..2\n"'
counts "truncated output fails" "1 passed, 1 failed" 1 'printf "1..2\nok 1\n"'
counts "output without a plan fails" "1 passed, 1 failed" 1 'echo ok 1'
counts "running no tests fails" "0 passed, 1 failed" 1 'echo 1..0'
counts "a bad exit status fails" "1 passed, 1 failed" 1 'printf "1..1\nok 1\n"; exit 3'
counts "every shell check can fail" "0 passed, 7 failed" 1 '. tests/tap.sh
	check a false
	check_output b yes echo no
	check_output c yes sh -c "echo yes; false"
	check_match d ^yes echo no
	check_error e 2 "" false
	check_error f 1 message false
	check_equal g 1 2
	done_testing'

done_testing
