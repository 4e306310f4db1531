# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
#
# Counts the results of programs that print TAP.

passed=0
skipped=0
failures=()

# tally NAME COMMAND...: show COMMAND's output and count it. A command that
# fails, or that does not deliver what it planned, is a failure of its own
# unless one of its tests already is.
tally() {
	local line plan='' seen=0 status=0 failures_before=${#failures[@]}

	echo "# $1"
	while IFS= read -r line || [[ $line ]]; do
		printf '%s\n' "$line"
		case $line in
		"not ok" | "not ok "*) failures+=("$1: $line") ;;
		"ok "*"# "[Ss][Kk][Ii][Pp]*) ((++skipped)) ;;
		"ok" | "ok "*) ((++passed)) ;;
		1..*) plan=${line#1..} && continue ;;
		*) continue ;;
		esac
		((++seen))
	done < <("${@:2}" </dev/null)
	wait $! || status=$?

	if ((${#failures[@]} > failures_before)); then
		return
	elif ((status)); then
		failures+=("$1: exit status $status")
	elif ((seen == 0)); then
		failures+=("$1: ran no tests")
	elif [[ ${plan%% *} != "$seen" ]]; then
		failures+=("$1: planned ${plan:-nothing}, ran $seen")
	fi
}

# Fails if anything did.
print_totals() {
	local totals="$passed passed, ${#failures[@]} failed"

	((skipped == 0)) || totals+=", $skipped skipped"
	((${#failures[@]} == 0)) || printf 'FAILED %s\n' "${failures[@]}"
	echo "$totals"
	((${#failures[@]} == 0))
}
