# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2154
#
# The archive that a guest boots from: init, and what it needs to reach the host.

# What the host's files and the relay's line need, each after its dependencies.
# A kernel lacks those that it has built in.
drivers=(virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci
	virtio_console netfs fscache 9pnet 9pnet_virtio 9p)

# Installing busybox-static would replace the busybox that the host boots with.
static_busybox() {
	local busybox

	if busybox=$(command -v busybox) && ! ldd "$busybox" &>/dev/null; then
		echo "$busybox"
	else
		command -v apt-get >/dev/null || die "a statically linked busybox is needed on PATH"
		cached "$cache/busybox" unpack busybox-static
		find "$cache/busybox" -path '*/bin/busybox'
	fi
}

# copy_drivers KERNEL: to this directory, numbered in the order that loads them.
copy_drivers() {
	local i file

	[[ -d $1/modules ]] || return 0
	for i in "${!drivers[@]}"; do
		file=$(find -H "$1/modules" -name "${drivers[i]}.ko*" -print -quit)
		[[ $file ]] || continue
		case $file in
		*.xz) xzcat "$file" ;;
		*.zst) zstdcat "$file" ;;
		*) zcat -f "$file" ;;
		esac >"$((10 + i))-${drivers[i]}.ko"
	done
}

# pack_initramfs KERNEL ROOT: add the above to ROOT, and print it as an archive.
pack_initramfs() {
	local busybox

	busybox=$(static_busybox)
	cached "$1/drivers" copy_drivers "$1"
	mkdir "$2/bin"
	cp "$busybox" "$2/bin/busybox"
	cp -r "$top/tools/vm/init" "$1/drivers" "$2"
	chmod -R a+rX "$2"
	(cd "$2" && find . | "$busybox" cpio -o -H newc -R 0:0 2>/dev/null)
}
