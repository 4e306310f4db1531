# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
#
# What the tests of kshapectl share.

: "${KSHAPE_MODULES:?run this test with tools/vm/run}"

# shellcheck source=tests/tap.sh
. tests/tap.sh

# fails NAME STATUS MESSAGE COMMAND...: COMMAND says exactly MESSAGE, and prints no data.
fails() {
	run "${@:4}"
	[[ $status == "$2" && $stderr == "kshapectl: $3" && ! -s $scratch/.stdout ]]
	tap_judge_run $? "$1" "status $2, no output and the error: $3"
}

# holds NAME JSON STORE [PATH]
holds() {
	check_output "$1" "$2" kshapectl get "${@:3}"
}

# load_bytes STORE TEXT [OPTION]...: TEXT may hold the escapes of printf's %b.
load_bytes() {
	printf %b "$2" >"$scratch/input"
	kshapectl load "$1" "${@:3}" <"$scratch/input"
}

as_nobody() {
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

to_full_disk() {
	"$@" >/dev/full
}

# check_script NAME FILE [OPTION]...: after a statement in FILE, "//> TEXT" is a line
# that it prints, and "//! NAME" the kind of error that it throws.
check_script() {
	kshapectl run --keep-going "${@:2}" 2>&1 |
		sed -E 's/^kshapectl: [^ ]* ([A-Za-z]*Error): .*/\1/' >"$scratch/transcript"
	check "$1" diff <(sed -nE 's,^//[>!] ?,,p' "$2") "$scratch/transcript"
}

# repeat COUNT CHARACTER
repeat() {
	printf "%*s" "$1" "" | tr " " "$2"
}

# on_terminal COMMAND: what the command line writes to a terminal.
on_terminal() {
	script -qec "$1" /dev/null </dev/null | tr -d '\r'
}

# set_raw STORE KEY VALUE: set a short key of the root to what JSON cannot spell.
# VALUE is the bits of a double in hex, or "root" for the root object itself.
set_raw() {
	perl -e '
		my ($store, $key, $value) = @ARGV;
		my ($OPEN, $OP, $GET, $SET) = (0x4048e701, 0xc050e705, 0, 1);
		my ($WRITE, $HANDLES, $DOUBLE, $STRING, $OBJECT) = (1, 1, 6, 7, 11);
		open my $device, "+<", "/dev/kshape" or die "open: $!";
		sub call { my ($code, $data) = @_; ioctl $device, $code, $data or die $!; $data }

		call $OPEN, pack "a64 L x4", $store, $WRITE;
		my $root = unpack "x64 Q", call $OP, pack "S S x76", $GET, $HANDLES;
		my @datum = $value eq "root" ? ($root, $OBJECT) : (hex $value, $DOUBLE);
		call $OP, pack "S x30 a8 L L Q L x20", $SET, $key, $STRING, length $key, @datum;
	' "$@"
}
