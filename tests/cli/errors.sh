#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck disable=SC2016
#
# Each failure has its exit status, and a message that says what to do.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

# misuse MESSAGE COMMAND ARGUMENT...
misuse() {
	check_error "${*:2}" 2 "^kshapectl: $1"$'\n'"usage: kshapectl $2 " kshapectl "${@:2}"
}

# bad_path PATH COLUMN REASON
bad_path() {
	fails "the path $1" 2 "path '$1', column $2: $3" kshapectl get s "$1"
}

contents='{"a":{"n":1},"list":[1,2]}'
kshapectl load s <<<"$contents"

check_error "no command" 2 "^usage: kshapectl COMMAND" kshapectl
fails "an unknown command" 2 "no command is called 'gett'; see 'kshapectl --help'" kshapectl gett
misuse "JSON is missing" set s .a
misuse "unexpected argument 'x'" get s . x
misuse "unknown option '--map'" get s --map
misuse "--at needs a value" load s --at
misuse "--json takes no value" list --json=yes
misuse "--map does not go with --set" create t --map --set
misuse "--where is given twice" query s .list --where 'x => x > 1' --where 'x => x'
fails "closed input" 2 "<stdin>: Bad file descriptor" eval 'kshapectl load s <&-'
fails "closed output" 2 "cannot write the output: Bad file descriptor" eval 'kshapectl get s >&-'
for size in 0 -1 1.5G 64X 16777216T; do
	fails "a quota of $size" 2 \
		"--max-bytes takes a size above 0, such as 4096 or 64M, not '$size'" \
		kshapectl create t --max-bytes $size
done
fails "a quota too small for anything" 2 "t: even an empty store does not fit in --max-bytes 1" \
	kshapectl create t --max-bytes 1
for mode in 0755 rw 668; do
	fails "a mode of $mode" 2 "--mode takes read and write bits in octal, such as 0660, not '$mode'" \
		kshapectl create t --mode $mode
done
for name in '' 9lives a/b "$(repeat 64 n)"; do
	fails "the name '$name'" 2 \
		"$name: invalid name, mode, flag or value; a store's name is 1 to 63 letters, digits and \"_.-\", starting with a letter" \
		kshapectl create "$name"
done
fails "a name that is taken" 2 "s: a store of that name exists: destroy it, or pick another name" \
	kshapectl create s
for command in get stat destroy inspect; do
	fails "$command of a missing store" 2 \
		"t: no such store; 'list' shows them, and 'create' makes one" \
		kshapectl $command t
done
fails "a missing file" 2 "$scratch/none: No such file or directory" kshapectl load t "$scratch/none"
fails "a directory" 2 "$scratch: Is a directory" kshapectl load t "$scratch"

bad_path a 1 "a path starts with a dot, as in .a.b[0]"
bad_path .639-3 2 'a key that is not a plain name is written as in .["639-3"]'
bad_path .a. 4 "expected a key after the dot"
bad_path '.a[]' 4 "expected an index, or a key in double quotes"
bad_path '.a[0' 5 "expected ']'"
bad_path '.["a' 5 "expected a closing '\"'"
bad_path '.["\ud800"]' 4 "unpaired surrogate: half of a character"
bad_path '.[{"$hex":"f"}]' 12 'expected {"$hex": "..."} with two digits for each byte'

no_key="no such key; 'get' the object before it to see what it holds"
fails "get of a missing key" 1 "s: .a.b: $no_key" kshapectl get s .a.b.c
fails "delete of a missing key" 1 "s: .[\"b c\"]: $no_key" kshapectl delete s '.["b c"]'
fails "set below a missing key" 1 "s: .b: $no_key" kshapectl set s .b.c 1
fails "an index past the end" 1 "s: .list[2]: ${no_key/object/array}" kshapectl get s '.list[2]'
fails "a step into a number" 2 "s: .a.n: this number has no keys; end the path here" kshapectl get s .a.n.x
fails "a name on an array" 2 "s: .list: this array takes an index such as [0], or [-1] for its last element" \
	kshapectl get s .list.x
fails "an index on an object" 2 's: .a: this object takes a string key such as .name or ["7"]' \
	kshapectl set s '.a[0]' 1
fails "push to an object" 2 "s: .a: 'push' does not apply to this object; see its --help" kshapectl push s .a 1
fails "delete of the root" 2 "s: .: the root cannot be deleted; set it, or destroy the store" \
	kshapectl delete s .
fails "lines of a scalar" 2 "s: .a.n: only a container has lines; leave out --lines" \
	kshapectl get s .a.n --lines
fails "an index past the limit" 2 \
	"s: past the limit of 16777216 entries in a Map, Set or object, or of 4294967295 elements in an array (134217728 if it is loaded or typed)" \
	kshapectl set s '.list[4294967295]' 1
fails "a string without its quotes" 2 \
	"<argument>:1:1: unexpected text; strings and keys go in double quotes (in a shell, '\"like this\"')" \
	kshapectl set s .a Ada
holds "none of that changed the store" "$contents" s

fails "a load at a path that a new store lacks" 1 "t: .a: $no_key" load_bytes t 1 --at .a.b
check_error "leaves no store" 2 "no such store" kshapectl stat t

kshapectl load odd <<<"{\"first\": \"$(repeat 100000 x)\"}"
set_raw odd "a b" 7ff8000000000000
fails "NaN names its path, and nothing is printed" 2 'odd: .["a b"]: JSON has no NaN or Infinity' \
	kshapectl get odd
set_raw odd "a b" fff0000000000000
fails "so does -Infinity" 2 'odd: .["a b"]: JSON has no NaN or Infinity' kshapectl get odd '.["a b"]'
set_raw odd "a b" root
fails "so does a cycle" 2 \
	'odd: .["a b"]: a cycle: this value is inside itself; delete the link, or read the parts around it' \
	kshapectl get odd

for command in "get s" "get odd .first" list --help; do
	# shellcheck disable=SC2086
	fails "$command to a full disk" 2 "cannot write the output: No space left on device" \
		to_full_disk kshapectl $command
done

fails "a name cannot drive the terminal" 2 \
	"no command is called '\\x1b[2J\\x0a\\x7f\\xc2\\x9b\\xffé'; see 'kshapectl --help'" \
	kshapectl $'\e[2J\n\x7f\xc2\x9b\xffé'
hostile='"\u001b[2J\n\u007f\u009b"'
fails "nor can a key" 1 "s: .[$hostile]: $no_key" kshapectl get s ".[$hostile]"
kshapectl load hostile --map <<<"{$hostile: $hostile}"
check_output "nor a value" "$hostile" on_terminal "kshapectl get hostile '.[$hostile]'"
run kshapectl inspect hostile
check_equal "nor a key that inspect shows" "$hostile" "${stdout##* }"

# shellcheck source=tests/cli/text.bash
. tests/cli/text.bash

fails "a denied device" 2 \
	"no permission to use /dev/kshape: run as root, or have root grant the device to a group of yours" \
	as_nobody kshapectl get s
chmod 666 /dev/kshape
denied="the store's mode denies this; its owner or root can 'configure' a wider --mode"
fails "a denied store" 2 "s: $denied" as_nobody kshapectl get s
kshapectl create public --map --mode 0644
kshapectl set public .a 1
check_output "a reader may get" 1 as_nobody kshapectl get public .a
fails "but not set" 2 "public: $denied" as_nobody kshapectl set public .a 2
fails "or destroy" 2 "public: only its owner or root may destroy a store" as_nobody kshapectl destroy public
check_match "and inspects all but the chains" '"live":1,.*\]\}\}$' as_nobody kshapectl inspect public --json

rmmod kshape
fails "a missing module" 2 \
	"the kshape module is not loaded: run 'modprobe kshape' or 'insmod kshape.ko' as root" kshapectl load s

done_testing
