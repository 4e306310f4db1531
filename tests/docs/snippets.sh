#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The examples that tests/cli/docs.sh cannot run are sound, and each link leads somewhere.

# shellcheck source=tests/tap.sh
. tests/tap.sh
# shellcheck source=tests/docs/blocks.bash
. tests/docs/blocks.bash

# keep_c KIND: a fragment becomes a function in KIND.c, and anything else a file of its own.
keep_c() {
	local name=${page//[^a-zA-Z0-9]/_}_$first_line

	if [[ $block == *'#include'* ]]; then
		printf '#line %d "%s"\n%s' "$first_line" "$page" "$block" >"$scratch/$1-$name.c"
	else
		printf 'int %s(void);\nint %s(void)\n{\n#line %d "%s"\n%sreturn 0;\n}\n' \
			"$name" "$name" "$first_line" "$page" "$block" >>"$scratch/$1.c"
	fi
}

check_shell() {
	local target

	check "$page:$first_line parses" bash -n <<<"$block"
	while read -r target; do
		check "$page:$first_line: 'make help' has $target" grep -q "^make $target " <<<"$targets"
	done < <(grep -oP '(^(sudo )?make|\G(?!^)) \K[a-z][\w.-]*(?![\w=])' <<<"$block")
}

check_block() {
	case $language:$mark in
	'c:in a module') keep_c module ;;
	c:) is_program || keep_c process ;;
	sh:) check_shell ;;
	console: | 'console:numbers vary' | 'console:rows vary' | text: | :) ;;
	*) fail "$page:$first_line" "nothing checks a block of '$language' marked '$mark'" ;;
	esac
}

anchors() {
	sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

broken_links() {
	local link file

	grep -oP '\]\(\K(?!https?:)[^) ]+(?=\))' "$page" | sort -u | while read -r link; do
		file=${link%%#*}
		file=$(dirname "$page")/${file:-${page##*/}}
		[[ -e $file ]] && { [[ $link != *#* ]] || anchors "$file" | grep -qxF "${link#*#}"; } ||
			echo "$link"
	done
}

compile_modules() {
	local kernel objects

	kernel=$(tools/vm/kernel stock) || return
	objects=$(cd "$scratch" && echo module*.c)
	objects=${objects//.c/.o}
	printf '%s\n' "obj-m := $objects" \
		"ccflags-y := -Werror -I$PWD -I$PWD/include -I$PWD/include/uapi" >"$scratch/Kbuild"
	# shellcheck disable=SC2086
	env -u MAKEFLAGS make -s -C "$kernel/build" M="$scratch" $objects
}

targets=$(make -s help)
for kind in process module; do
	echo "#include \"tests/docs/$kind.h\"" >"$scratch/$kind.c"
done
for page in "${pages[@]}"; do
	for_each_block "$page" check_block
done
for page in *.md docs/*.md; do
	check_output "$page has no broken link" "" broken_links
done
check "the C for processes compiles" \
	cc -fsyntax-only -Wall -Werror -I. -Iinclude/uapi -Itools/libkshape "$scratch"/process*.c
check "the C for modules compiles" compile_modules

done_testing
