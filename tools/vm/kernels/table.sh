# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034
#
# The kernels that tools/vm/run can boot, by origin:
#
#	debian	Debian's image and headers
#	source	Debian's source, configured by base.config and NAME.config
#	headers	the same, but built only so far that modules compile; it does not boot
#	local	an image and a tree that this machine has already

kernels=(
	# name	origin	series	arch	command line
	"stock	debian	6.12	x86_64"
	"lts	debian	6.1	x86_64"
	"debug	source	6.12	x86_64	acpi=noirq kasan_multi_shot"
	"kcsan	source	6.12	x86_64	acpi=noirq kcsan.skip_watch=300"
	"uml	source	6.12	um"
	"arm64	headers	6.12	arm64"
	"local	local	-	x86_64"
)

# describe_kernel NAME: set name, origin, series, arch and cmdline.
describe_kernel() {
	local row

	for row in "${kernels[@]}"; do
		read -r name origin series arch cmdline <<<"$row"
		[[ $name != "$1" ]] || return 0
	done
	die "no kernel is called '$1'; there are: ${kernels[*]%%[[:space:]]*}"
}
