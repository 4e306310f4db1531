# SPDX-License-Identifier: GPL-2.0 OR MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# The command that boots a kernel: its log goes to standard output, and the
# relay's line is descriptor 3.

# Anything that leaves the kernel unfit to go on stops the machine at once.
common_cmdline="loglevel=5 printk.time=1 printk.devkmsg=on log_buf_len=1M panic=-1 oops=panic"

# machine_ARCH IMAGE INITRAMFS MEGABYTES: set the array machine.

machine_x86_64() {
	# Emulated, "rep movsb" and "rep stosb" take a step for each byte, so hide them.
	local accel=tcg cpu=max,-erms,-fsrm
	# Programs at fixed addresses are translated once, and so start in half the time.
	# QEMU can run a stale breakpoint if one CPU patches code that another is in, as
	# happens most while booting; so init starts the second CPU.
	local tuning="norandmaps maxcpus=1"

	"$top/tools/packages" @qemu
	# /dev/kvm can exist, and hang, where the CPU has no virtualisation.
	if [[ -w /dev/kvm ]] && grep -qwE 'vmx|svm' /proc/cpuinfo; then
		accel=kvm cpu=max
	fi
	machine=(qemu-system-x86_64 -accel "$accel" -cpu "$cpu" -smp 2 -m "$3"
		-nodefaults -no-user-config -no-reboot -display none -nic none
		-serial stdio
		-chardev "socket,id=relay,fd=3"
		-device "virtio-serial-pci,max_ports=2"
		-device "virtserialport,chardev=relay,name=relay"
		-virtfs "local,path=/,mount_tag=host,readonly=on,security_model=none,multidevs=remap"
		-kernel "$1" -initrd "$2"
		-append "console=ttyS0,115200 $common_cmdline $tuning $cmdline")
}

machine_um() {
	# shellcheck disable=SC2206
	machine=("$1" initrd="$2" mem="$3M" uml_dir="${2%/*}" console=tty0
		con=null "con0=null,fd:1" ssl=null ssl0=fd:3 $common_cmdline $cmdline)
}
