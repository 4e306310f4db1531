#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016
#
# kshapectl run: its input, its stores, its refusals, and what node has no answer for.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

# script_text TEXT [OPTION]...: TEXT may hold the escapes of printf's %b.
script_text() {
	printf %b "$1" | kshapectl run "${@:2}"
}

# prints NAME OUTPUT TEXT [OPTION]...
prints() {
	check_output "$1" "$2" script_text "${@:3}"
}

# refuses TEXT PLACE MESSAGE
refuses() {
	local start=${1:0:60}

	fails "refuses ${start@Q}" 2 "<stdin>:$2: $3" script_text "$1"
}

prints "an empty script" "" ""
prints "a byte-order mark, a #! line and CRLF" $'1\nab' \
	'\xef\xbb\xbf#!/usr/bin/env -S kshapectl run\r\nconsole.log(1) // one\r\nconsole.log("a\\\r\nb")\r\n'
prints "a native needs no semicolon before it" 1 'const a = 1\n%DebugPrint(a)'
prints "integers are exact" "18446744073709551615 -9223372036854775808 9007199254740993" \
	'console.log(2 ** 63 + (2 ** 63 - 1), -9223372036854775808, [9007199254740993][0])'
prints "strings are bytes, and keys keep their order" "6 { b: 1, '0': 2 }" \
	'console.log("구멍".length, {b: 1, 0: 2})'
prints "a pipe gets controls as they are" $'\e[2J' 'console.log("\\x1b[2J")'

echo 'console.log(1); null.x; console.log(2)' >"$scratch/throws.js"
message="kshapectl: $scratch/throws.js:1:17: TypeError: null has no property 'x'"
run kshapectl run "$scratch/throws.js"
check_equal "a script ends where it throws" "2 1 $message" "$status $stdout $stderr"
run kshapectl run --keep-going "$scratch/throws.js"
check_equal "or goes on, and fails at its end" $'2 1\n2 '"$message" "$status $stdout $stderr"
check_output "a terminal gets controls escaped" $'\\x1b[2J\tx' \
	on_terminal "echo 'console.log(\"\\u001b[2J\\u0009x\")' | kshapectl run"
fails "a missing file" 2 "no.js: No such file or directory" kshapectl run no.js
fails "a missing store" 2 "no: no such store; 'list' shows them, and 'create' makes one" \
	script_text 1 --store no
check_error "a full disk" 2 "^kshapectl: cannot write the output: No space left on device$" \
	sh -c 'echo "console.log(1)" | kshapectl run >/dev/full'

refuses 'console.log(1)\r\n  for (;;) {}' 2:3 "SyntaxError: 'for' is not supported: there are no loops"
refuses 'console.log(1); let a; const a = 1' 1:30 "SyntaxError: a is already declared"
refuses 'if (1) 2' 1:1 "SyntaxError: 'if' is not supported: choose a value with '?:'"
refuses 'let i = 0; i++' 1:13 "SyntaxError: '++' is not supported: write '+= 1' or '-= 1'"
refuses '"é" `a`' 1:5 "SyntaxError: '\`' is not supported: there are no template literals"
refuses 'const [a] = [1]' 1:7 "SyntaxError: destructuring is not supported"
refuses '({get x() {}})' 1:7 "SyntaxError: methods and accessors are not supported"
refuses '{ 1 }' 1:1 "SyntaxError: blocks are not supported"
refuses 'const a' 1:8 "SyntaxError: expected '=', but the text ends"
refuses '1 2' 1:3 "SyntaxError: expected ';', not a number"
refuses '1n' 1:1 "SyntaxError: BigInt is not supported; without the n, 64 bits are exact"
refuses '017' 1:1 "SyntaxError: a number cannot start with 0; octal is written 0o17"
refuses '"a\nb"' 1:1 "SyntaxError: this string has no end on its line"
refuses '"\\ud800"' 1:1 "SyntaxError: unpaired surrogate: half of a character"
refuses '/* a' 1:1 "SyntaxError: this comment has no end"
refuses '\xe9t\xe9' 1:1 "SyntaxError: invalid UTF-8; convert text in another encoding with iconv"
refuses '1;\0' 1:3 "SyntaxError: unexpected character U+0000"
refuses "$(repeat 100000 '[')" 1:401 "SyntaxError: nested deeper than the limit of 400 levels"
refuses "$(repeat 100000 '!')" 1:401 "SyntaxError: nested deeper than the limit of 400 levels"
refuses "1$(repeat 1000 + | sed 's/+/+1/g')" 1:804 \
	"SyntaxError: nested deeper than the limit of 400 levels"
refuses 'const f = x => new Map()' 1:16 "SyntaxError: 'new' is not supported in a function"
refuses 'const a = [1]; a.map(x => a[x])' 1:27 \
	"SyntaxError: a function can take only scalars from around it, and 'a' is not one"
refuses '[1, "a"].filter(x => x > 0)' 1:1 \
	"TypeError: row 1: x > 0: cannot order a string against a number"
refuses '[x => x]' 1:1 "TypeError: a store has only data, and cannot take a function"
refuses '[].name = 1' 1:1 "TypeError: an array cannot have the property 'name'"
refuses '[].forEach(x => x)' 1:1 "TypeError: an array has no method 'forEach'"
refuses '[].push' 1:1 "TypeError: the method 'push' can only be called"
refuses '"2" * 2' 1:1 "TypeError: there is no coercion of a string to a number"
refuses 'Object.defineProperty({}, "a", {get: 1})' 1:1 "TypeError: accessors are not supported"
refuses 'new Date()' 1:1 "TypeError: new Date is not supported"
refuses '%CollectGarbage()' 1:1 "TypeError: %CollectGarbage is not supported"
refuses 'root' 1:1 "ReferenceError: root is not defined; --store binds it"

kshapectl load s <<<'{"list": [1, 2.5]}'
prints "--store binds root" "[ 1, 2.5 ]" 'root.tags = new Set(["a"]); console.log(root.list)' --store s
holds "and what a script stores stays" '{"list":[1,2.5],"tags":["a"]}' s
prints "%DebugPrint shows what inspect shows" "$(kshapectl inspect s .list)" \
	'%DebugPrint(root.list)' --store s
check_match "a function keeps its feedback between calls" \
	$'\n    baseline; 3 calls, 1 of them optimised; 1 optimisation\ndeopts\n    0  o.x: wrong-shape' \
	script_text 'const f = o => o.x; f({x: 1}); %OptimizeFunctionOnNextCall(f); f({x: 2})
		f({y: 1, x: 3}); %DebugPrint(f)'

kshapectl create small --max-bytes 1M
prints "what a script no longer needs is released" 300 "let kept, n = 0
	$(seq 300 | sed 's/.*/kept = new Array(4000).fill(0).slice(); n += 1/')
	console.log(n)" --store small
check_error "a full store" 2 "^kshapectl: <stdin>:1:1: Error: the store's quota is used up" \
	script_text 'new Array(1e6)' --store small

kshapectl create shared --mode 0644
kshapectl set shared .a '[{"b": 1}]'
chmod 666 /dev/kshape
run setpriv --reuid 65534 --regid 65534 --clear-groups kshapectl run --store shared \
	<<<'console.log(root, root.a.some(o => o.b)); root.c = 1'
check_equal "a reader can look but not write" \
	"2 { a: [ { b: 1 } ] } true kshapectl: <stdin>:1:43: Error: the store is open for reading only" \
	"$status $stdout $stderr"

done_testing
