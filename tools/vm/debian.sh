# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2154
#
# Debian packages as files in the cache. They are unpacked and never installed,
# since installing a kernel would change the boot loader.

# cached DIR COMMAND...: unless DIR is complete, fill it by running COMMAND in it.
cached() {
	[[ -e $1/.complete ]] || locked "$1.lock" fill_cache "$@"
}

fill_cache() {
	[[ ! -e $1/.complete ]] || return 0
	rm -rf "$1"
	mkdir "$1"
	cd "$1" || exit
	"${@:2}"
	touch .complete
}

# A key for the cache, from standard input.
digest() {
	sha256sum | cut -c -8
}

# The version that apt would install, or nothing. Asking takes a second, so the
# answer stands until the package lists change.
candidate_version() {
	local memo=$cache/versions/$1

	command -v apt-get >/dev/null ||
		die "$1 comes from Debian; here, use --kernel local (docs/guests.md)"
	if [[ ! $memo -nt /var/lib/apt/lists ]]; then
		mkdir -p "${memo%/*}"
		LC_ALL=C apt-cache -o APT::Cache::Pattern-Only=true policy "$1" |
			sed -n 's/^ *Candidate: \([0-9]\)/\1/p' >"$memo.$$"
		mv "$memo.$$" "$memo"
	fi
	cat "$memo"
}

# dependencies PACKAGE REGEX: the packages matching REGEX that PACKAGE needs.
dependencies() {
	LC_ALL=C apt-cache depends "$1" | sed -n 's/.*Depends: //p' | grep -E "$2"
}

# unpack PACKAGE...: into the current directory.
unpack() {
	local deb

	say "downloading $*"
	quietly apt-get download "$@"
	for deb in *.deb; do
		dpkg -x "$deb" .
		rm "$deb"
	done
}

unpack_source() {
	unpack "$1"
	tar -I 'xz -T0' -xf "usr/src/$1.tar.xz" --strip-components=1 \
		--no-same-owner
	rm -r usr/src usr/share
}

# source_tree SERIES: print the directory of that kernel source.
source_tree() {
	local package=linux-source-$1 version

	version=$(candidate_version "$package")
	[[ $version ]] || no_such_series "$1"
	cached "$cache/source-${version//[~:]/_}" unpack_source "$package"
	echo "$cache/source-${version//[~:]/_}"
}

no_such_series() {
	say "apt offers no Linux $1 (Debian 12 has 6.1, and 6.12 in" \
		"bookworm-security; Debian 13 has 6.12; try apt-get update)"
	exit "$EXIT_SKIP"
}
