#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016
#
# Files as people save them give the clean file's result, or a message with the cause.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

# run_bytes TEXT: TEXT is as for load_bytes.
run_bytes() {
	printf %b "$1" >"$scratch/input"
	kshapectl run <"$scratch/input"
}

# neither NAME TEXT MESSAGE
neither() {
	fails "$1 is no JSON" 2 "<stdin>:1:1: $3" load_bytes s "$2"
	fails "and no script" 2 "<stdin>:1:1: SyntaxError: $3" run_bytes "$2"
}

# refused NAME TEXT MESSAGE [OPTION]...
refused() {
	fails "$1" 2 "<stdin>:$3" load_bytes s "$2" "${@:4}"
}

check_output "a script may have a byte-order mark, #!, any line ends and no-break spaces" "é 2" \
	run_bytes '\xef\xbb\xbf#!/bin/x\r\nlet\xc2\xa0a = "é" // one\rlet b = 2\r\nconsole.log(a, b)'

wide="the text is UTF-16 or UTF-32; convert it to UTF-8 with iconv"
neither "UTF-16" '\xff\xfe1\0' "$wide"
neither "UTF-16 with no mark" '/\0/\0' "$wide"
neither "gzip" '\x1f\x8b\x08\0' "this is compressed; pipe it through zcat"
neither "xz" '\xfd7zXZ\0' "this is compressed; pipe it through xzcat"
neither "a fenced block" '```js\n1\n```' 'a Markdown fence; remove the lines that start with ```'
kshapectl create saved
fails "a save file is not loaded" 2 "<stdin>:1:1: this is a save file; it goes in with 'restore'" \
	kshapectl load s < <(kshapectl save saved -)

refused "joined files" '\xef\xbb\xbf1\n\xef\xbb\xbf2\n' \
	"2:1: a byte-order mark after the start, as when files are joined" --lines
refused "a no-break space" '{"a":\xc2\xa01}' "1:6: a no-break space; write a plain one"
refused "curly quotes" '{“a”: 1}' '1:2: a curly quote; write "'
refused "Python's constants" '[1, None]' "1:5: JSON spells these true, false and null"
refused "but not a word that starts like one" '[Nonesuch]' \
	"1:2: unexpected text; strings and keys go in double quotes"
refused "a Ctrl-Z at the end" '[1]\r\n\x1a' "2:1: a Ctrl-Z, which DOS ends a file with; remove it"
refused "padding" '[1]\0\0' "1:4: a NUL byte; the file is padded or damaged"

done_testing
