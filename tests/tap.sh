# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
#
# Checks for tests written in bash. Each prints one line of TAP. A test ends
# with done_testing, without which it counts as having crashed.

tap_count=0
tap_failed=0

# A directory for the test's own files, removed when the test ends.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

pass() {
	echo "ok $((++tap_count)) - $1"
}

# fail NAME [DETAIL]...
fail() {
	echo "not ok $((++tap_count)) - $1"
	((++tap_failed))
	(($# == 1)) || printf '%s\n' "${@:2}" | head -n 80 | sed 's/^/# /'
}

# skip NAME REASON
skip() {
	pass "$1 # SKIP $2"
}

# run COMMAND...: set status, stdout and stderr. The last two lose trailing
# newlines; the exact bytes are in $scratch/.stdout and $scratch/.stderr.
run() {
	status=0
	"$@" >"$scratch/.stdout" 2>"$scratch/.stderr" || status=$?
	stdout=$(<"$scratch/.stdout")
	stderr=$(<"$scratch/.stderr")
}

# tap_judge_run VERDICT NAME EXPECTATION: report on the latest run.
tap_judge_run() {
	if (($1 == 0)); then
		pass "$2"
	else
		fail "$2" "expected: $3" "status: $status" \
			"stdout: ${stdout:0:2000}" "stderr: ${stderr:0:4000}"
	fi
}

# check NAME COMMAND...: COMMAND succeeds.
check() {
	run "${@:2}"
	tap_judge_run "$status" "$1" "success of ${*:2}"
}

# check_output NAME EXPECTED COMMAND...: COMMAND succeeds and prints EXPECTED.
check_output() {
	run "${@:3}"
	[[ $status == 0 && $stdout == "$2" ]]
	tap_judge_run $? "$1" "$2"
}

# check_match NAME REGEX COMMAND...: COMMAND succeeds and its output matches.
check_match() {
	run "${@:3}"
	[[ $status == 0 && $stdout =~ $2 ]]
	tap_judge_run $? "$1" "output that matches $2"
}

# check_error NAME STATUS REGEX COMMAND...: COMMAND exits with STATUS, and its
# standard error matches.
check_error() {
	run "${@:4}"
	[[ $status == "$2" && $stderr =~ $3 ]]
	tap_judge_run $? "$1" "status $2 and an error that matches $3"
}

# check_equal NAME EXPECTED ACTUAL
check_equal() {
	if [[ $2 == "$3" ]]; then
		pass "$1"
	else
		fail "$1" "expected: $2" "got: $3"
	fi
}

done_testing() {
	echo "1..$tap_count"
	exit $((tap_failed > 0))
}
