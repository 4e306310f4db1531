# SPDX-License-Identifier: GPL-2.0 OR MIT
#
# Include this in the Kbuild of a module that calls kshape.

kshape-include := $(dir $(lastword $(MAKEFILE_LIST)))include
ccflags-y += -I$(kshape-include) -I$(kshape-include)/uapi

# From DKMS or from "make install", in the order that modprobe prefers their modules.
KBUILD_EXTRA_SYMBOLS += $(firstword $(wildcard \
	/var/lib/dkms/kshape/kernel-$(KERNELRELEASE)-$(shell uname -m)/module/Module.symvers \
	/lib/modules/$(KERNELRELEASE)/extra/kshape.symvers))
