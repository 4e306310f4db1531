#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Each console block of docs/tutorial.md prints what it shows. Commands start with
# "$ " and go on with "> ". After <!-- numbers vary -->, any digits will do.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

comparable() {
	if [[ $numbers_vary ]]; then
		sed -E 's/[0-9]+/N/g; s/ +/ /g'
	else
		cat
	fi
}

# The commands run in this shell, since later ones use what earlier ones define.
check_block() {
	eval "$commands" >"$scratch/printed" 2>&1 </dev/null
	check_equal "$heading" "$(comparable <<<"$shown")" "$(comparable <"$scratch/printed")"
}

in_block='' numbers_vary=''
while IFS= read -r line; do
	case $in_block:$line in
	':## '*) heading=${line#'## '} ;;
	':<!-- numbers vary -->') numbers_vary=yes ;;
	':```console') in_block=yes commands='' shown='' ;;
	'yes:```')
		check_block
		in_block='' numbers_vary=''
		;;
	yes:[$\>]' '*) commands+=${line:2}$'\n' ;;
	yes:*) shown+=$line$'\n' ;;
	esac
done <docs/tutorial.md
done_testing
