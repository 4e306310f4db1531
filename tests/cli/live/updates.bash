# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
#
# add, conditional sets, caches and configure.

kshapectl load counts <<<'{"text": "a long piece of text", "list": [5]}'
check_output "add starts an absent key at 0, and adds 1" 1 kshapectl add counts .n
check_output "or a negative N" -9 kshapectl add counts .n -10
check_output "in an array too" 12 kshapectl add counts '.list[-1]' +7
check_output "exactly, up to 2^64-1" 18446744073709551615 \
	kshapectl add counts '.list[0]' 18446744073709551603
fails "but not past it" 2 "counts: .list[0]: the sum would be outside -2^63 to 2^64-1" \
	kshapectl add counts '.list[0]'
fails "nor to a string" 2 "counts: .text: this is no integer; 'set' it to one first" \
	kshapectl add counts .text
for amount in 1.5 -9223372036854775809; do
	fails "an amount of $amount" 2 "N is an integer from -2^63 to 2^64-1, not '$amount'" \
		kshapectl add counts .n $amount
done

check "--if-absent sets a new key" kshapectl set counts .owner '{"id": 1}' --if-absent
fails "and no other" 1 "counts: .owner: not set, since it has a value" \
	kshapectl set counts .owner 2 --if-absent
check "--if-equals compares numbers by value" kshapectl set counts .n 3 --if-equals -9.0
check "and long strings" kshapectl set counts .text null --if-equals '"a long piece of text"'
unexpected="not set, since it does not have the expected value"
fails "a string is no number" 1 "counts: .n: $unexpected" kshapectl set counts .n 4 --if-equals '"3"'
fails "an absent key is not null" 1 "counts: .none: $unexpected" \
	kshapectl set counts .none 4 --if-equals null
check_error "a container cannot be expected" 2 "^kshapectl: --if-equals takes a number, a string" \
	kshapectl set counts .owner 4 --if-equals '{"id": 1}'
holds "only what succeeded is there" \
	'{"text":null,"list":[18446744073709551615],"n":3,"owner":{"id":1}}' counts

kshapectl create cache --map --max-entries 2 --ttl 90m
kshapectl load cache --map <<<'{"a": 1, "b": 2}'
check_output "touch is silent" "" kshapectl touch cache .a
kshapectl set cache .c 3
holds "and saves a key from eviction" '{"a":1,"c":3}' cache
has_figures "stat has a cache's figures" cache '"max_entries":2,"ttl_ns":5400000000000,"evictions":1,'
check_error "touch of a missing key" 1 "cache: .b: no such key" kshapectl touch cache .b
fails "limits need a Map" 2 "only a Map has --ttl; add --map" kshapectl create bad --ttl 1s
check_error "--ttl needs a unit" 2 "^kshapectl: --ttl takes .* not '60'$" \
	kshapectl create bad --map --ttl 60
fails "--max-entries has a limit" 2 "--max-entries takes a number from 1 to 16777216, not '16777217'" \
	kshapectl create bad --map --max-entries 16777217

check_output "configure is silent" "" kshapectl configure counts --owner nobody:7 --max-bytes 1M
check "the new owner may configure" as_nobody kshapectl configure counts --mode 0640
check_error "but not give the store away" 2 "only root may give it away" \
	as_nobody kshapectl configure counts --owner 1
fails "a quota must cover the data" 2 "counts: it already uses more than --max-bytes 1; delete data first" \
	kshapectl configure counts --max-bytes 1 --mode 0666
has_figures "stat shows what was configured" counts \
	'"uid":65534,"gid":7,"mode":"0640",.*"max_bytes":1048576,'
fails "an unknown group" 2 "--owner: no group is called 'no-such'" \
	kshapectl configure counts --owner :no-such
fails "no setting" 2 "nothing to configure: give --max-bytes, --mode or --owner" kshapectl configure counts
