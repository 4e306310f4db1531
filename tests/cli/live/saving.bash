# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
# shellcheck disable=SC2154 # live.sh sets them
#
# save and restore.

# is_whole NAME STORE: it has all that tests/cli/saved/build puts in one.
is_whole() {
	check_script "$1: the contents" tests/cli/saved/check.js --store "$2"
	has_figures "$1: the settings and limits" "$2" \
		'"uid":12,"gid":34,"mode":"0664",.*"max_bytes":8388608,.*"max_entries":50,"ttl_ns":3153600000000000000,.*"undelivered":1,'
	check_output "$1: the kept drain" '{"kept":1}' kshapectl drain "$2" .drained
}

files=$scratch/files
file=$files/all
sample=tests/cli/saved/version-1.kshape
spoilt=$scratch/spoilt
mkdir "$files" "$spoilt"

tests/cli/saved/build all
check_output "save is silent" "" kshapectl save all "$file"
check_output "and so is restore" "" kshapectl restore copy "$file"
is_whole "its copy" copy
check "a file of the first version is restored" kshapectl restore old "$sample"
is_whole "that file" old

kshapectl create target --array --mode 0660 --max-bytes 64K
check "save and restore go through a pipe" eval 'kshapectl save counts - | kshapectl restore target -'
contents=$(kshapectl get counts)
holds "an existing store gets the contents" "$contents" target
has_figures "and keeps its settings" target '"uid":0,"gid":0,"mode":"0660",'
check "anyone may restore what they can read" as_nobody kshapectl restore theirs - <"$sample"
has_figures "as their own, with no rights for their group" theirs '"uid":65534,"gid":65534,"mode":"0644",'
fails "saving needs write permission" 2 \
	"old: saving pauses a store's writers, so it needs write permission" as_nobody kshapectl save old -

kshapectl save cache "$spoilt/good"
tests/cli/saved/spoil "$spoilt/good" "$spoilt"
kshapectl restore aged "$spoilt/from-1970"
holds "the time since a save counts against lifetimes" '{}' aged
kshapectl restore aged "$spoilt/from-2262"
holds "unless the clock has gone back" '{"a":1,"c":3}' aged

# refused NAME REASON: the file on standard input.
refused() {
	fails "$1" 2 "<stdin>: $2" kshapectl restore target -
}
foreign="not a kshape save file; JSON goes in with 'load'"

refused "an empty file" "$foreign" </dev/null
refused "an endless one" "$foreign" </dev/zero
refused "JSON" "$foreign" <<<'{"a": 1}'
refused "a newer format" "the save file has format 2, newer than this kshapectl's 1; update it" \
	<"$spoilt/newer"
for bad in "$spoilt"/cut-*; do
	refused "${bad##*/}" "the save file is cut short, or its end is damaged" <"$bad"
done
for bad in "$spoilt"/flipped-*; do
	refused "${bad##*/}" "the save file is damaged: its checksum or its settings are wrong" <"$bad"
done
refused "a bad image" "the save file's checksum is right, but its image is invalid" <"$spoilt/bad-image"
check_error "makes no store" 2 "no such store" \
	eval "kshapectl restore none $spoilt/bad-image; kshapectl stat none"
kshapectl run --store all <<<"root.set('long', new Uint8Array(100000))"
check_error "nor does too much data fit" 2 "past the store's quota of 65536 bytes" \
	eval 'kshapectl save all - | kshapectl restore target -'
holds "none of that touched the store" "$contents" target

check_output "a save file is private" 600 stat -c %a "$file"
chmod 444 "$file"
ln -s all "$files/link"
kshapectl save counts "$files/link"
check_output "a link stays, and its file gains no permission" $'400 regular file\n777 symbolic link' \
	stat -c '%a %F' "$file" "$files/link"
cp "$file" "$scratch/before"
limited() (
	ulimit -c 0 -f 1
	"$@"
)
check_error "a signal in the midst of a save" $((128 + $(kill -l XFSZ))) '' \
	limited kshapectl save all "$file"
trap '' XFSZ
fails "or a failed write" 2 "$file: File too large" limited kshapectl save all "$file"
trap - XFSZ
check "leaves the old file" cmp "$file" "$scratch/before"
check_output "and no other" $'all\nlink' ls -A "$files"
fails "a device is written to, not replaced" 2 "/dev/full: No space left on device" \
	kshapectl save counts /dev/full
fails "a missing directory" 2 "$files/none/x: No such file or directory" \
	kshapectl save counts "$files/none/x"
check_match "a terminal is spared" "not for a terminal" on_terminal 'kshapectl save counts -; true'
check_match "by any name" "not for a terminal" on_terminal 'kshapectl save counts /dev/tty; true'
for name in /dev/stdout /dev/fd/1 /dev/stderr /proc/self/fd/3; do
	echo earlier >"$scratch/log"
	kshapectl save counts $name >>"$scratch/log" 2>&1 3>&1
	check_output "a save to $name keeps what the file held" $'earlier\n\x89kshape' \
		head -n 2 "$scratch/log"
done
