#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# usage: tests/install/install.sh deb|make|dkms
#
# Install a clone on a new Debian system, build the examples against what is
# installed, use it all, and remove it. Only the use is in a guest: compiling
# there would take an hour, so the rest is in a chroot.

# shellcheck source=tests/tap.sh
. tests/tap.sh

way=$1
root=$scratch/root
base=$(tests/install/base) && cp -a "$base" "$root" || exit
chmod 755 "$scratch"
release=$(ls "$root/lib/modules")
make=(make -C /srv/kshape -j"$(nproc)" "KDIR=/lib/modules/$release/build")

inside() {
	tests/install/enter "$root" "$@"
}

clone() {
	git -c advice.detachedHead=false clone --quiet "file://$PWD" "$root/srv/kshape"
}

# step NAME COMMAND...: a check in the root that the rest depend on.
step() {
	check "$1" inside "${@:2}"
	((status == 0)) || done_testing
}

# Logs, caches and backups are their tools' own, and so is DKMS's key. We work in /srv.
snapshot() (
	theirs='srv|var/log|var/cache|var/lib/dkms/mok.*|(etc|var/lib/dpkg)/[a-z]*-(old)?'

	cd "$root" || exit
	find . -regextype egrep -regex "./($theirs)" -prune \
		-o -type f -printf '%p %m %U:%G %s\n' -o -printf '%p %y %m %U:%G %l\n'
	find etc "lib/modules/$release" var/lib/dpkg/status -type f ! -name '*-' -exec cksum {} +
)

# check_tree NAME: the root is as it was at the start.
check_tree() {
	check_equal "$1" "" "$(snapshot | sort | diff "$scratch/before" -)"
}

install_deb() {
	prefix=/usr
	step "make deb" "${make[@]}" deb
	# Debian 12's lintian would call the next version of the policy too new.
	check_output "lintian finds nothing" "" inside sh -c \
		'TMPDIR=/srv lintian --allow-root --display-info \
			--suppress-tags out-of-date-standards-version /srv/kshape/build/deb/*.changes'
	step "dpkg installs the packages" sh -c 'dpkg -i /srv/kshape/build/deb/*.deb'
}

remove_deb() {
	step "dpkg purges them" dpkg --purge kshape-dkms kshapectl libkshape-dev libkshape0
}

install_make() {
	local staged=(DESTDIR='/srv/a stage' PREFIX=/opt/kshape)

	prefix=/usr/local
	step "make install with DESTDIR" "${make[@]}" install "${staged[@]}"
	check_output "its pkg-config file names the PREFIX" prefix=/opt/kshape \
		grep ^prefix "$root/srv/a stage/opt/kshape/lib/pkgconfig/libkshape.pc"
	check_tree "it changes nothing outside"
	step "make uninstall with DESTDIR" "${make[@]}" uninstall "${staged[@]}"
	check_output "which empties it" "" ls -A "$root/srv/a stage"

	step "make install" "${make[@]}" install
	step "and again, over that" "${make[@]}" install
}

# From a new clone, in which nothing is built.
remove_make() {
	clone
	step "make uninstall" "${make[@]}" uninstall
}

install_dkms() {
	prefix=/usr/local
	step "make install DKMS=1" "${make[@]}" install DKMS=1
}

remove_dkms() {
	clone
	step "make install without DKMS" "${make[@]}" install
	check_output "takes over from it" "/lib/modules/$release/extra/kshape.ko" \
		inside modinfo -k "$release" -F filename kshape
	step "make uninstall" "${make[@]}" uninstall
}

build_examples() {
	cp tools/examples/{rate-limiter.c,raw-ioctl.c,modules/flow-counter.c} "$root/srv"
	printf '%s\n' 'obj-m += flow-counter.o' "include $prefix/share/kshape/kshape.mk" \
		>"$root/srv/Kbuild"
	# shellcheck disable=SC2016
	step "programs build against the installed files" sh -ec 'cd /srv
		cc -Wall -Werror -o shared rate-limiter.c $(pkg-config --cflags --libs libkshape)
		cc -o static rate-limiter.c -l:libkshape.a -Wl,--as-needed \
			$(pkg-config --static --cflags --libs libkshape)
		cc -Wall -Werror -o raw raw-ioctl.c'
	check_output "only the shared one needs the library, by its soname" libkshape.so.0 \
		inside sh -c 'ldd /srv/shared /srv/static | grep -oP "libkshape\S*(?= => /)"'
	step "a module builds against them too" make -C "/lib/modules/$release/build" M=/srv
}

snapshot | sort >"$scratch/before"
clone
version=$(sed -n 's/^kshape-version := //p' "$root/srv/kshape/Kbuild")
"install_$way"
rm -r "$root/srv/kshape"

[[ $way == make ]] || check_match "DKMS has built and signed the module" 'DKMS' \
	inside modinfo -k "$release" -F signer kshape
check_output "pkg-config gives the version" "$version" inside pkg-config --modversion libkshape
check "man finds a page of each section" inside man -w kshapectl kshape_get kshape.4
build_examples

step "a user joins the group" gpasswd -a member kshape
check_output "in a guest, the module loads and serves that user alone" "crw-rw---- root kshape
$version
kshapectl $version
{\"name\":\"Ada\"}
no permission to use /dev/kshape
edsger: 100 of 2000 requests served
edsger: 100 of 2000 requests served
answer = 42
{}" tools/vm/run --no-load --no-tools -- tests/install/use "$root"
step "the user leaves it" gpasswd -d member kshape

"remove_$way"
check_tree "nothing is left behind"
done_testing
