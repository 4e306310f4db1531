#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# usage: tests/cli/docs.sh [PAGE]...
#
# The console blocks of the pages print what they show, and the programs run.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash
# shellcheck source=tests/docs/blocks.bash
. tests/docs/blocks.bash

top=$PWD

# The commands run in this shell, since later ones use what earlier ones define.
check_console() {
	local line commands='' shown='' printed

	while IFS= read -r line; do
		case $line in
		[$\#\>]' '*) commands+=${line:2}$'\n' ;;
		*) shown+=$line$'\n' ;;
		esac
	done <<<"${block%$'\n'}"
	eval "$commands" >"$scratch/printed" 2>&1 </dev/null
	IFS= read -rd '' printed <"$scratch/printed"

	if [[ $printed == "$shown" ]] || shown=${shown%$'\n'} \
		awk -v mark="$mark" -f "$top/tests/docs/same-output.awk" "$scratch/printed"; then
		pass "$page:$first_line"
	else
		fail "$page:$first_line" "expected:" "$shown" "got:" "$printed"
	fi
}

run_program() {
	cc -Wall -Werror -I"$top/include/uapi" -I"$top/tools/libkshape" -o "$scratch/program" \
		-xc - -xnone "$top/build/lib/libkshape.a" -lyajl -lz -lm && "$scratch/program"
}

check_block() {
	case $language in
	console) check_console ;;
	c) ! is_program || check "$page:$first_line" run_program <<<"$block" ;;
	esac
}

destroy_stores() {
	local store

	{
		read -r _
		while read -r store _; do
			kshapectl destroy "$store"
		done
	} <<<"$(kshapectl list)"
}

mapfile -t pages < <(grep -lE '^```console$|int main\(' "${pages[@]}")
mkdir "$scratch/work"
ln -s "$top/build" "$top/tools" "$scratch/work"
for page in "${pages[@]}"; do
	cd "$scratch/work" || exit
	for_each_block "$top/$page" check_block
	destroy_stores
done

done_testing
