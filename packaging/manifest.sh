# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash
#
# The list of what has been installed under a prefix. It names each file and
# each directory that was made for one, so that uninstalling takes exactly
# those, whatever the version and the kernel are by then.

manifest=$DESTDIR$PREFIX/share/kshape/manifest

# listed REGEX: the entries that match, with what a directory holds before it.
listed() {
	[[ ! -e $manifest ]] || LC_ALL=C sort -ru "$manifest" | awk "/$1/"
}

# Read paths, and remove them. A directory stays if it has come to hold more.
remove_paths() {
	local path

	while IFS= read -r path; do
		if [[ $path != */ ]]; then
			rm -f "$DESTDIR$path"
		elif [[ -d $DESTDIR$path ]]; then
			rmdir --ignore-fail-on-non-empty "$DESTDIR$path"
		fi
	done
}

# The sources that were given to DKMS, and the modules that it made of them.
remove_from_dkms() {
	local conf version

	for conf in $(listed '^.usr.src.kshape-.*dkms.conf$'); do
		version=${conf#/usr/src/kshape-}
		version=${version%/*}
		[[ $DESTDIR || ! -d /var/lib/dkms/kshape/$version ]] ||
			quietly dkms remove "kshape/$version" --all
	done
	listed '^.usr.src.kshape-' | remove_paths
}
