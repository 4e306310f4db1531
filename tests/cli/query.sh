#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# kshapectl query: its results, its refusals, and what --explain says.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

# gives RESULTS PATH OPTION...: the lines of RESULTS are joined by spaces.
gives() {
	check_output "${*:2}" "${1// /$'\n'}" kshapectl query s "${@:2}"
}

# selects RESULTS FUNCTION
selects() {
	gives "$1" .users --select "$2"
}

# refuses FUNCTION PLACE REASON
refuses() {
	local start=${1:0:60}

	fails "refuses ${start@Q}" 2 "--where:$2: $3" kshapectl query s .users --where "$1"
}

# faults FUNCTION MESSAGE
faults() {
	fails "a fault in $1" 2 "s: --select: row 0: $2" kshapectl query s .users --select "$1"
}

# says NAME PATTERN: the latest command printed such a line.
says() {
	[[ $status == 0 && $'\n'$stdout$'\n' == *$'\n'$2$'\n'* ]]
	tap_judge_run $? "$1" "the line: $2"
}

kshapectl load s <<'JSON'
{"users": [{"name": "Ada", "age": 36, "tags": ["a", "b"], "pet": {"kind": "cat"}},
           {"name": "Bo", "age": 7, "tags": [], "pet": null},
           {"name": "Cy", "score": 1.5}],
 "ports": {"ssh": 22, "www": 80}, "mixed": [1, "a"], "big": [18446744073709551614]}
JSON
kshapectl run --store s <<'JS'
root.holey = [1, , NaN, null, 3]
root.map = new Map([[1, "one"], ["k", "a string too long for a datum"]])
root.set = new Set([3, 1])
root.ring = [{}]; root.ring[0].next = root.ring[0]
root.shrunk = [{a: 1, b: 2}]; delete root.shrunk[0].a
root.heirs = [Object.create({a: 1})]
JS

gives '22 80' .ports
gives '"www"' .ports --where '(port, name) => port > 22' --select '(port, name) => name'
gives '[1,"one"]' .map --select '(v, k) => [k, v]' --limit 1
gives '3 1' .set
gives '0 2 3 4' .holey --select '(v, i) => i'
gives '"Ada"' .users --where 'u => u.age > 30 && u.name !== "Bo"' --select 'u => u.name'
gives '' .users --where 'u => u.age > 99'
gives 2 .users --where 'function known(u) { return u.age != null; }' --count
gives 1 .users --count --limit 1
gives 7 .users --select 'u => u.age' --min
gives 3 .holey --max
check_output "the least string" '"a string too long for a datum"' kshapectl query s .map --min
gives 18446744073709551615 .big --select 'n => n + 1'

selects '"cat" null null' 'u => u.pet.kind'
selects '"b" null null' 'u => u.tags?.[u.tags.length - 1]'
selects '[true,false] [false,true] [false,false]' 'u => [u.age >= 36, u.age < 36]'
selects '"object" "object" "undefined"' 'u => typeof u.pet'
selects 'true true false' 'u => "pet" in u'
selects 'false true true' 'u => u["pet"] == null'
selects '-9 -3 0' 'u => -((u.age ?? 0) * 2 / 2 % 10) - (u.pet ? 3 : u.age ? -4 : 0) + 0'
selects 'true false null' 'u => u.tags.includes("a")'
selects 'true true false' 'u => u.name.startsWith("A") || u.name.includes("o")'
selects 'false true true' 'u => ["Bo", "Cy", 7].includes(u.name)'
selects '{"n":"Ada","t":["a","b"]} {"n":"Bo","t":[]} {"n":"Cy","t":[0]}' \
	'u => ({n: u.name, "t": u.tags ?? [0]})'
selects '["cat"] 0 0' 'u => !u.pet || u.age < 9 ? 0 : [u.pet.kind]'

refuses 'u => u.age >' 1:13 "expected an expression, but the text ends"
refuses $'u =>\n  u.age 30' 2:9 "expected the end of the function, not a number"
refuses 'u.age > 30' 1:1 "expected a function, such as u => u.age > 30"
refuses '.age > 30' 1:1 "expected a function, such as u => u.age > 30"
refuses 'u => u.name === Ada' 1:17 "'Ada' is not defined; a string needs quotes"
refuses 'u => u.name === “Ada”' 1:17 "a curly quote; write \" or '"
refuses 'u => u.age == 30' 1:12 "'==' is supported only with null; write '==='"
refuses 'u => u.age = 30' 1:6 "a function cannot assign; to compare, write '==='"
refuses 'u => u.age & 1' 1:12 "'&' is not supported: there are no bitwise operators"
refuses 'u => u.age ** 2' 1:6 "'**' is not supported in a function"
refuses 'u => /a/.test(u)' 1:6 "regular expressions are not supported"
refuses 'u => u.name.trim()' 1:13 "a function can call only startsWith and includes"
refuses 'u => u.a ?? u.b || 1' 1:10 "'??' beside '&&' or '||' needs parentheses"
refuses '({age}) => age' 1:1 \
	"parameters are plain names: destructuring and defaults are not supported"
refuses '(a, b, c) => a' 1:8 "a function takes at most a value and a key"
refuses 'u => {name: u.name}' 1:7 \
	"a function is one expression: write { return ...; }, or ({...}) for an object"
refuses 'u => ({a: 1, a: 2})' 1:14 "this key is repeated"
refuses 'u => [u].length' 1:6 "an array literal can be only the function's result, or part of it"
refuses $'u => \e[2J' 1:6 "unexpected character U+001B"
refuses "u => $(repeat 17 '[')$(repeat 17 ']')" 1:22 "literals nest deeper than the limit of 16 levels"
refuses "u => $(repeat 100000 '(')" 1:405 "nested deeper than the limit of 400 levels"
refuses "u => u$(repeat 300 . | sed 's/\./.a/g')" 1:6 "the function is past the limit of 256 instructions"
refuses "u => [$(seq -s , 101 300)]" 1:515 "the function is past the limit of 128 constants"

faults 'u => u.name > 3' "u.name > 3: cannot order a string against a number"
faults 'u => 1 + (u.no + 1)' "u.no + 1: arithmetic takes two integers, not undefined and an integer"
faults 'u => u.age / 5' \
	"u.age / 5: for an integer and an integer, the result is no integer from -2^63 to 2^64-1"
faults 'u => u.age.includes("3")' 'u.age.includes("3"): cannot look for a string in a number'
faults 'u => "a" in u.name' "\"a\" in u.name: 'in' takes a container, not a string"
faults 'u => -u.tags' "-u.tags: cannot negate an array"
run kshapectl query s .mixed --where 'v => v > 0'
check_equal "the rows before a fault are printed" \
	"2 1 kshapectl: s: --where: row 1: v > 0: cannot order a string against a number" \
	"$status $stdout $stderr"

fails "the least of mixed types" 2 "s: --min: row 1: cannot order a string against a number" \
	kshapectl query s .mixed --min
fails "the greatest of records" 2 \
	"s: --max: row 0: only numbers and strings have an order, not an object" \
	kshapectl query s .users --max
fails "the least of nothing" 1 "s: .users: no row gives a number or a string" \
	kshapectl query s .users --select 'u => u.no' --min
fails "a scalar" 2 "s: .ports.ssh: only an array, Set, Map or object has rows; give a PATH to one" \
	kshapectl query s .ports.ssh
fails "a missing path" 1 "s: .no: no such key; 'get' the object before it to see what it holds" \
	kshapectl query s .no
fails "NaN" 2 "s: result 0: JSON has no NaN or Infinity" kshapectl query s .holey --where 'v => v !== v'
fails "a cycle" 2 \
	"s: .ring: a result holds a cycle, or is nested deeper than the limit of 1000 levels" \
	kshapectl query s .ring
fails "a limit of 0" 2 "--limit takes a number of rows above 0, not '0'" kshapectl query s --limit 0
check_error "--count with --min" 2 "^kshapectl: --count does not go with --min" \
	kshapectl query s --count --min
check_error "a full disk" 2 "^kshapectl: cannot write the output: No space left on device$" \
	sh -c 'kshapectl query s .users >/dev/full'

seq 20000 | sed 's/.*/{"id":&}/' >"$scratch/rows"
kshapectl load many --lines "$scratch/rows"
check "results longer than one read" cmp "$scratch/rows" <(kshapectl query many)
kshapectl set s .long "[[$(seq -s , 20000)], \"$(repeat 9000 x)\"]"
check "one result longer than one read" cmp <(kshapectl get s .long --lines) <(kshapectl query s .long)

run kshapectl query many --where 'r => r.id > 5 && r.id !== 9 && r.id' --count --explain
check_equal "--explain of a hot function" "$(
	cat <<'TEXT'
19994

--where r => r.id > 5 && r.id !== 9 && r.id
syntax tree
    function
      name r
      &&
        &&
          >
            member
              name r
              literal "id"
            literal 5
          !==
            member
              name r
              literal "id"
            literal 9
        member
          name r
          literal "id"
bytecode (r0 starts as the value, r1 as the key)
    0  get          r2, r0, "id"
    1  gt           r2, r2, 5
    2  jump_false   @7, r2
    3  get          r2, r0, "id"
    4  ne           r2, r2, 9
    5  jump_false   @7, r2
    6  get          r2, r0, "id"
    7  output       r2
TEXT
)" "${stdout%%$'\n'inline caches*}"
says "it shows the caches" "    0  r.id: monomorphic on shape *; * hits, 1 miss (last: first-use)"
says "the tier" "    optimised; 20000 calls, * of them optimised; 1 optimisation"
says "the steps" "    1  r.id > 5: integer-compare, checks for integers, then compares them directly"
says "and that all is well" "    Nothing in the data slows it down."

kshapectl push many . '{"id": 0.5}'
run kshapectl query many --where 'r => r.id < 0' --explain
says "a deopt" "    1  r.id < 0: not-an-integer, was optimised for integers, and met something else"
says "and its cure" "    1  r.id < 0 compares values that are not all integers. Keep one type in each field."
run kshapectl query s .users --select 'u => u.name' --explain
says "several shapes" "    0  u.name tries several shapes for each row. Give every record the same keys *"
says "a cold function" "    It is still cold: a function is optimised after 1000 calls."
run kshapectl query s .shrunk --select 'o => o.b' --explain
says "a dictionary" "    0  o.b meets dictionary objects, which no cache helps. *"
run kshapectl query s .heirs --select 'o => o.a' --explain
says "an inherited field" "    0  o.a is inherited, or not always read from an object. *"

done_testing
