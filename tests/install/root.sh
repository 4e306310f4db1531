# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2154
#
# A new Debian system in a directory. tests/install/enter runs commands in it.

# mirror LABEL: where this machine's apt gets that archive.
mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sort -u | sed -n 1p | grep . ||
		die "apt has no lists from the $1 archive; try apt-get update"
}

# make_root RELEASE DIR: the least that debootstrap installs, with git and make.
make_root() {
	local main security

	((EUID == 0)) || die "debootstrap needs root"
	"$top/tools/packages" debootstrap git
	main=$(mirror Debian)
	security=$(mirror Debian-Security)

	say "installing Debian $1 in $2"
	quietly unshare --mount debootstrap --variant=minbase "$1" "$2" "$main"
	echo "deb $security $1-security main" >>"$2/etc/apt/sources.list"
	# Names resolve, and the mirror is reached, as they are outside.
	cp /etc/hosts "$2/etc"
	apt-config dump Acquire::http Acquire::https Acquire::Check-Date \
		Acquire::Check-Valid-Until >"$2/etc/apt/apt.conf.d/50host"
	# The root is thrown away, so dpkg need not wait for the disk.
	echo force-unsafe-io >"$2/etc/dpkg/dpkg.cfg.d/unsafe-io"

	quietly "$top/tests/install/enter" "$2" apt-get update
	quietly "$top/tests/install/enter" "$2" apt-get install -y --no-install-recommends git make
}

# clone_into DIR: what is committed, as a stranger would get it.
clone_into() {
	git clone --quiet "file://$top" "$1"
}
