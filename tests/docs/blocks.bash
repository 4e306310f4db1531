# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034
#
# The examples in the pages. docs/testing.md says how each kind is checked.

# install.md changes the machine, and has a test of its own.
mapfile -t pages < <(printf '%s\n' README.md CONTRIBUTING.md docs/*.md | grep -vx docs/install.md)
(($# == 0)) || pages=("$@")

# for_each_block PAGE FUNCTION: call FUNCTION for each fenced block that is not marked
# "not run", with its language, its mark, its text and the number of its first line.
for_each_block() {
	local lines number inside='' language mark block first_line

	mapfile -t lines <"$1"
	for number in "${!lines[@]}"; do
		case $inside:${lines[number]} in
		':```'*)
			inside=yes language=${lines[number]:3} block='' first_line=$((number + 2))
			mark=''
			[[ ! ${lines[number - 1]} =~ ^'<!-- '(.*)' -->'$ ]] || mark=${BASH_REMATCH[1]}
			;;
		'yes:```')
			inside=''
			[[ $mark == 'not run: '* ]] || "$2"
			;;
		yes:*) block+=${lines[number]}$'\n' ;;
		esac
	done
}

is_program() {
	[[ $language == c && $block == *'int main('* ]]
}
