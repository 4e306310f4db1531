#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016
#
# JSON comes back as it went in, or is refused with the place and the reason.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

# becomes NAME JSON TEXT [OPTION]...: TEXT is as for load_bytes.
becomes() {
	load_bytes s "${@:3}"
	holds "$1" "$2" s
}

# survives NAME JSON
survives() {
	kshapectl load s <<<"$2"
	holds "$1" "$2" s
}

# refused NAME TEXT MESSAGE [OPTION]...
refused() {
	fails "$1" 2 "<stdin>:$3" load_bytes s "$2" "${@:4}"
}

nest() {
	echo "$(repeat "$1" '[')$(repeat "$1" ']')"
}

survives "the edges of the integers" \
	'[0,-1,2147483648,-2147483649,9007199254740993,9223372036854775807,-9223372036854775808,18446744073709551615]'
survives "doubles, in their shortest form" \
	'[-0,0.1,-0.30000000000000004,0.000001,1.5e-7,123456.789,2251799813685248.5,1e+23,5e-324,5.684341886080802e-14,2.2250738585072014e-308,1.7976931348623157e+308]'
becomes "a whole number has all its digits" '[1,1000,-0,10000000000000000000,9007199254740992]' \
	'[1.0, 1e3, -0.0, 1E+19, 9007199254740993.0]'
becomes "other literals are the nearest double" '[1.8446744073709552e+19,-1e+19,0.1,0]' \
	'[18446744073709551616, -10000000000000000000, 0.100000000000000005551, 1e-400]'
survives "order, with names like indices" '{"b":1,"2":2,"a":3,"1":4,"":5,"__proto__":{"x":6}}'
becomes "a repeated key keeps its first place and last value" '{"a":3,"b":2}' '{"a":1,"b":2,"a":3}'
becomes "in a Map too" '{"a":3,"b":2}' '{"a":1,"b":2,"a":3}' --map
survives "NUL, in keys too" '{"a\u0000b":"\u0000","a":1,"a\u0000":2}'
survives "escapes" '"\"\\\b\f\n\r\t\u001f\\ud800"'
becomes "characters" '"/é😀€"' '"\\/\\u00e9\\ud83d\\ude00€"'
survives "an object that looks like bytes" '{"$hex":"ff"}'
survives "strings around each change of form" \
	"[\"\",\"$(repeat 7 a)\",\"$(repeat 8 b)\",\"$(repeat 9 c)\",\"$(repeat 255 d)\",\"$(repeat 256 e)\"]"
becomes "a number at the very end" 12 12
survives "1000 levels" "$(nest 1000)"
fails "a path counts towards them" 2 "s: nested deeper than the limit of 1000 levels" \
	kshapectl set s '.[0]' "$(nest 1000)"

becomes "a byte-order mark and CRLF" '{"a":[1]}' '\xef\xbb\xbf{\r\n\t"a": [1]\r\n}\r\n'
becomes "the same, and blank lines, in JSON Lines" '[1,{"a":2},3]' \
	'\xef\xbb\xbf1\r\n\r\n  \n{"a":2}\r\n3' --lines
becomes "no lines" '[]' '' --lines

survives "the contents to keep" '{"kept":true}'
refused "nothing" ' \n' "2:1: there is no JSON value"
refused "a cut file" '{"a": [1,' "1:10: the text ends in the middle of a value"
refused "a missing comma" '{\r\n "é": [1 2]}' "2:10: expected ',' or ']'"
refused "a missing comma in an object" '{"a":1 "b":2}' "1:8: expected ',' or '}'"
refused "a missing colon" '{"a" 1}' "1:6: expected ':'"
refused "a missing value" '{"a": }' "1:7: expected a value"
refused "a number as a key" '{1:2}' "1:2: expected a key in double quotes"
refused "a trailing comma" '[1,\n]' "2:1: JSON allows no comma before a closing bracket"
refused "a comment" '[1, /* c */ 2]' "1:5: JSON allows no comments"
refused "single quotes" "['a']" "1:2: unexpected text; strings and keys go in double quotes"
refused "-Infinity" '[-Infinity]' "1:2: JSON has no NaN or Infinity; write null or a string"
refused "a fenced block" '```json\n1\n```' '1:1: a Markdown fence; remove the lines that start with ```'
refused "a malformed number" '[1.]' "1:2: malformed number"
refused "a number that overflows" '[1, -1e309]' "1:5: the number is too large for a double"
refused "an open string" '["a\n"]' \
	"1:4: a string holds a line break or another control character; close it, or use an escape"
refused "a bad escape" '"C:\\dir"' "1:4: invalid escape; a backslash itself is written \\\\"
for text in '\\ud800' '\\udc00' '\\ud800\\u0041' '\\ud800\\ud800'; do
	refused "the surrogates $text" "\"$text\"" "1:2: unpaired surrogate: half of a character"
done
for text in '\xe9' '\x80' '\xc0\xaf' '\xe0\x80\xaf' '\xed\xa0\x80' '\xf4\x90\x80\x80'; do
	refused "the bytes $text" "\"some words, $text\"" \
		"1:14: invalid UTF-8; convert text in another encoding with iconv"
done
for text in '\f' '\v'; do
	refused "the blank $text" "[1,${text}2, 3, 4]" "1:4: JSON allows no form feed or vertical tab"
done
for text in '\xff\xfe1\x00' '\xfe\xff\x001' '1\x00' '\x001'; do
	refused "UTF-16 as $text" "$text" "1:1: the text is UTF-16 or UTF-32; convert it to UTF-8 with iconv"
done
for text in x '"open' '[2]'; do
	refused "$text after the value" "[1] $text" "1:5: more text after the value"
done
refused "JSON Lines as JSON" '1\n2\n' "2:1: more text after the value; a value a line is JSON Lines (--lines)"
refused "a bad line" '1\n\n[2,,]\n' "3:4: expected a value" --lines
refused "two values on a line" '1\n2 3\n' "2:3: more text after the value" --lines
refused "a value on two lines" '[1,\n2]\n' \
	"1:4: the line ends in the middle of a value; JSON Lines (--lines) is a whole value a line" --lines
refused "lines that end in CR" '1\r2\r' "1:3: a line ends in a lone CR; JSON Lines end in LF or CRLF" --lines
refused "an array as a Map" '[1]' "1:1: only an object can become a Map" --map
refused "1001 levels" "$(nest 1001)" "1:1001: nested deeper than the limit of 1000 levels"
refused "1000 levels in a line" "$(nest 1000)" "1:1000: nested deeper than the limit of 1000 levels" --lines

printf '{"%*s": 1}' 1048577 '' >"$scratch/key.json"
fails "a key past its limit, in a named file" 2 \
	"$scratch/key.json:1:2: a key is longer than the limit of 1 MiB, or a path than that of 2 MiB" \
	kshapectl load new "$scratch/key.json"
check_error "a failed load leaves no store" 2 "no such store" kshapectl stat new
holds "or keeps the old contents" '{"kept":true}' s

{ printf '"' && head -c 10000000 /dev/zero | tr '\0' x && echo '"'; } >"$scratch/long.json"
check "a long string from a pipe takes linear time" \
	timeout 30 kshapectl load long <(cat "$scratch/long.json")
check "and comes back" cmp "$scratch/long.json" <(kshapectl get long)

# A text over 1 MiB is shared among the CPUs, each of which guesses what its part lies within.
perl -e '
	chdir(shift) or die $!;
	sub put { open(my $file, ">", shift) or die $!; print $file @_, "\n" }
	my $padding = "x" x 2000;
	my @rows = map qq({"a":[$_,{"b":",],$padding"}],"c":$_}), 1 .. 550;
	sub with_row_400 { join $_[0], @rows[0 .. 398], $_[1], @rows[400 .. $#rows] }

	put "array", q({"rows":[), join(",", @rows), q(],"more":1});
	put "object", "[{", join(",", map qq("$_":[$_,"$padding"]), 1 .. 550), "}]";
	put "string", q(["), "1234567890123456789," x 55000, q("]);
	put "lines", join "\n", @rows;
	put "elements", q({"a":1,), join(",", @rows), "}";
	put "colon", "[", with_row_400(",\n", q({"c" 1})), "]";
	put "deep", "[" x 997, with_row_400(",\n", "[[[[]]]]"), "]" x 997;
	put "two", with_row_400("\n", "1 2");
' "$scratch"

# long_survives NAME FILE [OPTION]
long_survives() {
	kshapectl load long "$scratch/$2" "${@:3}"
	kshapectl get long "${@:3}" >"$scratch/back"
	check "$1" cmp "$scratch/$2" "$scratch/back"
}

# long_refused NAME FILE MESSAGE [OPTION]
long_refused() {
	fails "$1" 2 "$scratch/$2:$3" kshapectl load long "$scratch/$2" "${@:4}"
}

long_survives "a long array" array
long_survives "a long object" object
long_survives "a long string that looks like elements" string
long_survives "many lines" lines --lines
long_refused "many elements in an object" elements "1:8: expected a key in double quotes"
long_refused "a flaw far into a text" colon "400:6: expected ':'"
long_refused "1001 levels far into it" deep "400:4: nested deeper than the limit of 1000 levels"
long_refused "a flaw far into many lines" two "400:3: more text after the value" --lines

files=(/usr/share/iso-codes/json/*.json)
for file in "${files[@]}"; do
	kshapectl load iso "$file" && kshapectl get iso
done >"$scratch/iso"
check_equal "every file of iso-codes loads" "${#files[@]}" "$(wc -l <"$scratch/iso")"
check "and comes back the same, in order" cmp "$scratch/iso" <(jq -c . "${files[@]}")

done_testing
