#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# The help, the manual pages, the docs and the completion agree with the code.

# shellcheck source=tests/tap.sh
. tests/tap.sh

export LC_ALL=C.UTF-8 MANPATH=$scratch/man
PATH=$scratch:$PATH

build() {
	tools/packages @tools scdoc man-db && mkdir -p build &&
		env -u MAKEFLAGS flock build/programs.lock \
			sh -c "make -s tools && cp build/bin/kshapectl '$scratch'" &&
		docs/man/generate "$MANPATH"
}

# With lines so long that none is broken.
text_of() {
	MANWIDTH=2000 man "$@" | sed 's/^ *//'
}

# The way that lintian reads a page.
warnings_of() {
	{ MANWIDTH=80 man --warnings -E UTF-8 -l -Tutf8 -Z "$1" >/dev/null; } 2>&1 &&
		lexgrog "$1" >/dev/null
}

# absent_from TEXT: the words on standard input that TEXT lacks.
absent_from() {
	comm -23 <(sort -u) <(grep -oE -- '[A-Za-z0-9_-]+' <<<"$1" | sort -u)
}

options_in() {
	grep -oE -- '--[a-z-]+' | sort
}

check "the pages build" build
for page in "$MANPATH"/man?/*.?; do
	[[ $(<"$page") == .so* ]] || check_output "${page##*/} is clean" "" warnings_of "$page"
done

help=$(kshapectl --help)
synopses=$(sed -n 's/^  \([a-z]\)/\1/p' <<<"$help")
commands=$(cut -d' ' -f1 <<<"$synopses")
manual=$(text_of 1 kshapectl)
check_equal "kshapectl(1) has the synopses of --help" "$synopses" \
	"$(sed -n '/^COMMANDS/,/^Command /s/^kshapectl //p' <<<"$manual")"
check_equal "and says what each command does" "$(sort <<<"$commands")" \
	"$(sed -n '/^Command \/ What/,/^Exit status/p' <<<"$manual" | grep -xE '[a-z]+(, [a-z]+)*' |
		sed 's/, /\n/g' | sort)"
check_output "and what each option does" "" \
	absent_from "$(grep -vE '^kshapectl [a-z]+ [[A-Z]' <<<"$manual")" < <(options_in <<<"$help")
check_output "completion has the commands" "$commands"$'\n--help\n--version' kshapectl --complete ""

while read -r command synopsis; do
	run kshapectl "$command" --help
	example=$(sed -n 's/^example: //p' <<<"$stdout")
	options=$(options_in <<<"$synopsis")
	check_equal "$command --help has its synopsis, each option, and the example of --help" \
		"usage: kshapectl $command $synopsis/$options/$(grep -F "$ kshapectl $command " <<<"$help")" \
		"${stdout%%$'\n'*}/$(grep -oE '^  --[a-z-]+' <<<"$stdout" | options_in)/      $ $example"
	check_equal "completion has the options of $command" "$options" \
		"$(kshapectl --complete "$command" -- | grep -vx -- --help | sort)"
done <<<"$synopses"
check_output "'help COMMAND' is 'COMMAND --help'" "$(kshapectl get --help)" kshapectl help get

# The compiler lists the calls, so this does not rest on how the pages are made.
cc -fsyntax-only -aux-info "$scratch/declared" -Iinclude/uapi -xc tools/libkshape/libkshape.h
calls=$(grep -oP '^/\* tools/libkshape/.*?\K\bkshape_\w+(?= \()' "$scratch/declared" | sort -u)
check_match "libkshape has calls" kshape_get echo "$calls"
check_equal "each has a page in section 3, and nothing else has" "$calls" \
	"$(basename -s .3 "$MANPATH"/man3/kshape_*.3 | sort)"
check_match "which describes it" $'kshape_drain\\(\\)\nint kshape_drain\\(struct .*\nTake all that' \
	text_of 3 kshape_drain
check_output "libkshape(3) names each page" "" absent_from "$(text_of 3 libkshape)" \
	< <(basename -s .3 "$MANPATH"/man3/libkshape-*.3)
check_output "kshape(4) names each command and operation" "" absent_from "$(text_of 4 kshape)" \
	< <(grep -ohP '^(#define |\t)\KKSHAPE_(IOC|OP)_\w+(?=\s+_IO|,| =)' include/uapi/linux/kshape*.h)
check_output "each name in the docs is in the code" "" \
	absent_from "$(grep -rhoiE 'kshape_\w+' Kbuild include module tools packaging)" \
	< <(grep -ohiP '\bkshape_\w*[a-z0-9]\b' README.md docs/*.md)

done_testing
