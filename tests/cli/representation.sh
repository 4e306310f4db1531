#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Data stays exact and in order at any size, and through each change of form.

# shellcheck source=tests/cli/common.bash
. tests/cli/common.bash

# members FIRST LAST: members of an object, in an order that no sort would give.
members() {
	seq "$1" -1 "$2" | sed 's/.*/"&":&/' | paste -sd,
}

# is_now NAME REGEX STORE [PATH]
is_now() {
	check_match "$1" "$2" kshapectl inspect "${@:3}" --json
}

# In an emulator, paste makes "N":N much faster than sed or awk does.
seq 1000000 >"$scratch/numbers"
{
	printf '{'
	paste -d '"":' /dev/null "$scratch/numbers" /dev/null "$scratch/numbers" | tr '\n' ,
	echo '"0":0}'
} >"$scratch/million.json"
check "a million keys need no sizing" kshapectl load million "$scratch/million.json" --map
check "and all come back, in order" cmp "$scratch/million.json" <(kshapectl get million)
kshapectl destroy million

kshapectl create small --max-bytes 64K
kshapectl set small .kept '[1,2,3]'
full="small: past the store's quota of 65536 bytes; delete data, or 'configure' a larger --max-bytes"
fails "a load past the quota names it" 2 "$full" kshapectl load small /usr/share/iso-codes/json/iso_639-3.json
fails "so does a push" 2 "$full" kshapectl push small .kept "\"$(repeat 70000 x)\""
holds "the data is intact" '{"kept":[1,2,3]}' small
check "and the room that they took is back" kshapectl push small .kept "\"$(repeat 30000 x)\""

for id in 9007199254740993 18446744073709551615; do
	kshapectl load ids <<<"{\"rows\":[{\"id\":$id}],\"first\":[$id],\"last\":[0.5]}"
	kshapectl push ids .rows '{"id":0.5}'
	kshapectl push ids .first 0.5
	kshapectl push ids .last $id
	holds "$id survives doubles in its field and its array" \
		"{\"rows\":[{\"id\":$id},{\"id\":0.5}],\"first\":[$id,0.5],\"last\":[0.5,$id]}" ids
done

kshapectl load map --map <<<"{$(members 200 1)}"
is_now "200 keys are a small table" '"form":"small"' map
long="\"$(repeat 5000 v)\""
kshapectl set map '.["200"]' "$long"
holds "a long value does not move its key" "{\"200\":$long,$(members 199 1)}" map
kshapectl load map --map <<<"{$(members 254 1)}"
is_now "so are 254" '"form":"small"' map
kshapectl set map '.["0"]' 0
is_now "one more is a large table" '"form":"large"' map
holds "in the same order" "{$(members 254 0)}" map

kshapectl load object <<<"{$(members 128 1)}"
is_now "128 properties have a shape" '"mode":"fast"' object
kshapectl set object '.["0"]' 0
is_now "one more makes a dictionary" '"mode":"dictionary"' object
holds "in the same order" "{$(members 128 0)}" object
kshapectl load object <<<"{$(members 3 1)}"
kshapectl delete object '.["3"]'
is_now "so does a delete" '"mode":"dictionary"' object
kshapectl set object '.["3"]' 3
holds "and a key that returns goes last" '{"2":2,"1":1,"3":3}' object

kshapectl load array <<<'[3,1]'
kshapectl push array . 0.5
is_now "a fraction makes an array of doubles" '"kind":"PACKED_DOUBLE"' array
kshapectl set array '.[4]' '"x"'
is_now "a string past the end, a holey one of anything" '"kind":"HOLEY_ELEMENTS"' array
holds "in the same order" '[3,1,0.5,null,"x"]' array

done_testing
